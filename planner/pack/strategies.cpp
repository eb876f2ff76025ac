#include "pack/strategies.hpp"

#include <fmt/core.h>

#include <array>

#include "model/messages.hpp"
#include "pack/largest_first.hpp"
#include "pack/portfolio.hpp"

namespace memplan {
namespace {

/// Adapts a rule that has nothing to gain from knowing the target.
template <Packing (*rule)(const Instance&)>
Packing one_pass(const Instance& instance, Bytes /*target*/) {
  return rule(instance);
}

constexpr auto strategies = std::to_array<Strategy>({
    {"auto", pack_portfolio},
    {"largest-first", one_pass<pack_largest_first>},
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
