#include "pack/first_fit.hpp"

#include <algorithm>
#include <limits>

#include "pack/occupancy.hpp"
#include "pack/rankings.hpp"

namespace memplan {

std::optional<Packing> try_first_fit(const Instance& instance, std::span<const std::uint32_t> order,
                                     Bytes arena_to_beat, WorkBudget budget) {
  Packing packing{std::vector<Bytes>(instance.items.size()), instance.least_arena};
  Occupancy occupancy(instance);
  for (const std::uint32_t index : order) {
    const Item& item = instance.items[index];
    const std::uint64_t steps_before = occupancy.steps();
    const Bytes offset = occupancy.lowest_fit(item, 0);
    occupancy.take(item, offset);
    packing.offsets[index] = offset;
    packing.arena = std::max(packing.arena, offset + item.size);
    budget.spend(steps_per_item_placed + occupancy.steps() - steps_before);
    if (packing.arena >= arena_to_beat || budget.is_spent()) return std::nullopt;
  }
  return packing;
}

Packing pack_largest_first(const Instance& instance) {
  constexpr auto unlimited = std::numeric_limits<std::uint64_t>::max();
  const std::vector<std::uint32_t> order = rank_items(instance, Ranking::size);
  return try_first_fit(instance, order, unlimited, WorkBudget(unlimited)).value_or(Packing());
}

}  // namespace memplan
