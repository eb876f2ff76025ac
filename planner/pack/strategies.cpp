#include "pack/strategies.hpp"

#include <fmt/core.h>

#include <array>

#include "model/messages.hpp"
#include "pack/largest_first.hpp"
#include "pack/portfolio.hpp"
#include "pack/streams/concurrent.hpp"

namespace memplan {
namespace {

/// Adapts a rule that does no search.
template <Packing (*rule)(const Instance&)>
PackResult one_pass(const Instance& instance, const SearchOptions& /*options*/) {
  return {rule(instance), instance.lower_bound};
}

constexpr auto strategies = std::to_array<Strategy>({
    {"auto", pack_auto, pack_streams_auto},
    {"exact", pack_exact, pack_streams_auto},
    {"largest-first", one_pass<pack_largest_first>, pack_streams_largest_first},
});

}  // namespace

std::span<const Strategy> all_strategies() { return strategies; }

const Strategy& find_strategy(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Strategy& strategy : strategies) {
    if (strategy.name == name) return strategy;
    names.push_back(strategy.name);
  }
  throw Error(fmt::format("unknown strategy {}; {}", quote(name), suggestion(name, names)));
}

}  // namespace memplan
