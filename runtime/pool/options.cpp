#include "pool/options.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <string_view>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "base/numbers.hpp"
#include "model/block_sizes.hpp"
#include "model/spellings.hpp"

namespace memplan {

template <>
inline constexpr auto spellings<PoolPolicy> =
    std::to_array<std::string_view>({"naive", "round", "unpooled"});

namespace detail {
namespace {

PoolPolicy parse_policy(std::string_view word) {
  if (const auto policy = from_spelling<PoolPolicy>(lower_case(word))) return *policy;
  throw Error(
      fmt::format("unknown policy {}; {}", quote(word), suggestion(word, spellings<PoolPolicy>)));
}

unsigned parse_percent(std::string_view text) {
  const std::uint64_t percent = parse_count(text);
  if (percent > 100) throw Error(fmt::format("{} is not a percentage; use 0 to 100", percent));
  return static_cast<unsigned>(percent);
}

template <class Value>
void read_variable(const char* name, Value (*parse)(std::string_view), Value& value) {
  const char* const text = std::getenv(name);
  if (text == nullptr || *text == '\0') return;
  try {
    value = parse(text);
  } catch (const Error& error) {
    fail_at({name}, error.what());
  }
}

void require(bool holds, std::string_view option, Bytes value, std::string_view remedy) {
  if (!holds) throw Error(fmt::format("the pool's {} is {}; use {}", option, value, remedy));
}

}  // namespace

void check_pool_options(const PoolOptions& options) {
  const Bytes page = options.page_size;
  const Bytes cutoff = options.linear_cutoff;
  constexpr std::string_view page_option = "page_size (MEMPLAN_POOL_PAGE_SIZE)";
  require(page >= 32 && page <= max_alignment, page_option, page, "32 bytes to 4 GiB");
  require(std::has_single_bit(cutoff) && cutoff >= Bytes{1} << 20U && cutoff <= Bytes{1} << 34U,
          "linear_cutoff (MEMPLAN_POOL_LINEAR_CUTOFF)", cutoff,
          "a power of two from 1 MiB to 16 GiB, such as 16MiB");
  require(options.policy != PoolPolicy::round || (std::has_single_bit(page) && page <= cutoff),
          page_option, page, "a power of two within the linear cut-off for the round policy");
  require(options.reserve_percent <= 100, "reserve_percent", options.reserve_percent, "0 to 100");
}

PoolOptions pool_options_from_environment() {
  PoolOptions options;
  read_variable("MEMPLAN_POOL_POLICY", parse_policy, options.policy);
  read_variable("MEMPLAN_POOL_PAGE_SIZE", parse_bytes, options.page_size);
  read_variable("MEMPLAN_POOL_LINEAR_CUTOFF", parse_bytes, options.linear_cutoff);
  read_variable("MEMPLAN_POOL_RESERVE", parse_percent, options.reserve_percent);
  check_pool_options(options);
  return options;
}

Bytes rounded_size(Bytes bytes, const PoolOptions& options) noexcept {
  if (options.policy == PoolPolicy::unpooled) return bytes;
  if (options.policy == PoolPolicy::round) {
    return round_block_size(bytes, options.page_size, options.linear_cutoff);
  }
  return naive_block_size(bytes, options.page_size);
}

}  // namespace detail
}  // namespace memplan
