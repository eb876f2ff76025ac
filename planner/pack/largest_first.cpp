#include "pack/largest_first.hpp"

#include <algorithm>

#include "pack/occupancy.hpp"
#include "pack/rankings.hpp"

namespace memplan {
namespace {

/// Places items until `should_stop(packing, steps)`, and says whether it placed them all.
template <class Predicate>
bool place_by_size(const Instance& instance, Packing& packing, Predicate should_stop) {
  packing = {std::vector<Bytes>(instance.items.size()), instance.least_arena};
  Occupancy occupancy(instance);
  for (const std::uint32_t index : rank_items(instance, Ranking::size)) {
    const Item& item = instance.items[index];
    const Bytes offset = occupancy.lowest_fit(item, 0);
    occupancy.take(item, offset);
    packing.offsets[index] = offset;
    packing.arena = std::max(packing.arena, offset + item.size);
    if (should_stop(packing.arena, occupancy.steps())) return false;
  }
  return true;
}

}  // namespace

Packing pack_largest_first(const Instance& instance) {
  Packing packing;
  place_by_size(instance, packing, [](Bytes /*arena*/, std::uint64_t /*steps*/) { return false; });
  return packing;
}

std::optional<Packing> try_largest_first(const Instance& instance, Bytes arena_to_beat,
                                         std::uint64_t most_steps) {
  Packing packing;
  const bool is_whole = place_by_size(instance, packing, [&](Bytes arena, std::uint64_t steps) {
    return arena >= arena_to_beat || steps > most_steps;
  });
  if (!is_whole) return std::nullopt;
  return packing;
}

}  // namespace memplan
