#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.hpp"
#include "pack/baselines/baselines.hpp"
#include "pack/baselines/replay.hpp"
#include "pack/occupancy.hpp"
#include "pack/rankings.hpp"

namespace memplan {
namespace {

enum class GapChoice : std::uint8_t { lowest, smallest };

/// A rule has no plan to fall back on, so it always gets an effort of 1.
bool is_out_of_work(std::uint64_t steps, const SearchOptions& options) {
  if (static_cast<double>(steps) <= std::max(options.effort, 1.0) * steps_per_effort) return false;
  return !options.deadline || SearchOptions::Clock::now() >= *options.deadline;
}

StrategyResult place_in_turn(const Instance& instance, std::span<const std::uint32_t> order,
                             GapChoice gap, const SearchOptions& options) {
  std::vector<Bytes> offsets(instance.items.size());
  Occupancy occupancy(instance);
  for (const std::uint32_t index : order) {
    if (is_out_of_work(occupancy.steps(), options)) {
      fail_at({},
              fmt::format("the strategy is too slow for so many buffers; raise {} or {}",
                          mention(OptionId::effort), mention(OptionId::time_limit)),
              Code::strategy_limit);
    }
    const Item& item = instance.items[index];
    offsets[index] =
        gap == GapChoice::lowest ? occupancy.lowest_fit(item, 0) : occupancy.best_fit(item);
    occupancy.take(item, offsets[index]);
  }
  const Bytes arena = arena_of(instance, offsets);
  return {{std::move(offsets), arena}, instance.lower_bound, occupancy.steps()};
}

}  // namespace

StrategyResult pack_first_fit(const Instance& instance, const SearchOptions& options) {
  return place_in_turn(instance, execution_order(instance), GapChoice::lowest, options);
}

StrategyResult pack_best_fit(const Instance& instance, const SearchOptions& options) {
  return place_in_turn(instance, execution_order(instance), GapChoice::smallest, options);
}

StrategyResult pack_best_fit_by_size(const Instance& instance, const SearchOptions& options) {
  std::vector<std::uint32_t> order = rank_items(instance, Ranking::duration);
  std::ranges::stable_sort(order, std::greater<>(),
                           [&](std::uint32_t index) { return instance.items[index].size; });
  return place_in_turn(instance, order, GapChoice::smallest, options);
}

StrategyResult pack_by_breadth(const Instance& instance, const SearchOptions& options) {
  return place_in_turn(instance, rank_items(instance, Ranking::breadth), GapChoice::smallest,
                       options);
}

}  // namespace memplan
