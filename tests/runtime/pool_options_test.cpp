#include <array>
#include <cstdlib>

#include "pool/options.hpp"
#include "support.hpp"

namespace memplan::testing {
namespace {

constexpr Bytes mebibyte = Bytes{1} << 20U;

/// Sets an environment variable for a scope.
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) { setenv(name, value, 1); }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { unsetenv(name_); }

 private:
  const char* name_;
};

TEST_CASE("sizes round as MXNet's do") {
  struct Sizes {
    Bytes asked;
    Bytes naive;
    Bytes round;
  };
  for (const Sizes sizes : {Sizes{1, 4096, 4096},
                            {4097, 8192, 8192},
                            {1'000'000, 1'003'520, mebibyte},
                            {2 * mebibyte + 1, 4 * mebibyte, 4 * mebibyte},
                            {5 * mebibyte, 6 * mebibyte, 8 * mebibyte},
                            {16 * mebibyte + 1, 18 * mebibyte, 32 * mebibyte},
                            {100 * mebibyte, 100 * mebibyte, 112 * mebibyte}}) {
    CHECK(detail::rounded_size(sizes.asked, {}) == sizes.naive);
    CHECK(detail::rounded_size(sizes.asked, {.policy = PoolPolicy::round}) == sizes.round);
    CHECK(detail::rounded_size(sizes.asked, {.policy = PoolPolicy::unpooled}) == sizes.asked);
  }
}

TEST_CASE("the variables are read at the first allocation, and code overrides them") {
  Pool pool(Device::host());
  const Variable policy("MEMPLAN_POOL_POLICY", "Round");
  const Variable page("MEMPLAN_POOL_PAGE_SIZE", "1KiB");
  const Variable cutoff("MEMPLAN_POOL_LINEAR_CUTOFF", "1MiB");
  const Variable reserve("MEMPLAN_POOL_RESERVE", "7");
  CHECK(detail::pool_options_from_environment().reserve_percent == 7);
  CHECK(pool.allocate({.bytes = 1}, nullptr).size() == 1024);
  CHECK(pool.allocate({.bytes = 2 * mebibyte + 1}, nullptr).size() == 3 * mebibyte);
  pool.configure({.page_size = 96});
  CHECK(pool.allocate({.bytes = 100}, nullptr).size() == 192);
}

TEST_CASE("a bad variable is named") {
  using Setting = std::array<const char*, 2>;
  for (const Setting setting : {Setting{"MEMPLAN_POOL_POLICY", "rounded"},
                                {"MEMPLAN_POOL_PAGE_SIZE", "0"},
                                {"MEMPLAN_POOL_PAGE_SIZE", "big"},
                                {"MEMPLAN_POOL_LINEAR_CUTOFF", "24"},
                                {"MEMPLAN_POOL_RESERVE", "4294967297"}}) {
    const Variable variable(setting[0], setting[1]);
    check_fails([] { return Pool(Device::host()).allocate({.bytes = 1}, nullptr); },
                ErrorKind::bad_input, {setting[0]});
  }
  check_fails([] { return Pool(Device::host(), {.policy = PoolPolicy::round, .page_size = 96}); },
              ErrorKind::bad_input, {"96", "power of two"});
}

}  // namespace
}  // namespace memplan::testing
