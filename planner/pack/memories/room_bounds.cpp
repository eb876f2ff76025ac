#include "pack/memories/room_bounds.hpp"

#include <algorithm>
#include <set>

#include "base/arithmetic.hpp"
#include "pack/memories/knapsack.hpp"

namespace memplan {
namespace {

/// Each set takes a pass over the claims.
constexpr std::size_t most_sets_of_rooms = 64;

bool has_room(MemorySet rooms, std::size_t room) { return (rooms & only_memory(room)) != 0; }

/// The most that is live at once, or that one claim takes, among those that can lie only there.
Bytes peak_confined_to(MemorySet rooms, const Tenancy& tenancy) {
  Bytes alignment = max_alignment;
  for (std::size_t room = 0; room < tenancy.rooms.size(); ++room) {
    if (has_room(rooms, room)) alignment = std::min(alignment, tenancy.rooms[room].alignment);
  }
  const Slices slices = slices_of(tenancy.certain);
  Knapsack confined{.capacities = std::vector<std::int64_t>(slices.count())};
  std::int64_t largest = 0;
  for (const Claim& claim : tenancy.certain) {
    if ((possible_rooms(claim, tenancy.rooms) & ~rooms) != 0) continue;
    confined.items.push_back(
        {slices.span_of(claim.box), static_cast<std::int64_t>(claim.box.load(alignment))});
    largest = std::max(largest, confined.items.back().size);
  }
  const std::vector<bool> all(confined.items.size(), true);
  return static_cast<Bytes>(std::max(std::ranges::max(confined.loads(all)), largest));
}

template <class Measure>
Bytes sum_over(MemorySet rooms, const Tenancy& tenancy, Measure measure) {
  Bytes sum = 0;
  for (std::size_t room = 0; room < tenancy.rooms.size(); ++room) {
    if (has_room(rooms, room)) sum += measure(tenancy.rooms[room]);
  }
  return sum;
}

Bytes reserved_bytes(const Room& room) { return room.capacity - room.free_bytes(); }

}  // namespace

std::optional<Shortfall> find_certain_shortfall(const Tenancy& tenancy) {
  std::set<MemorySet> sets{all_memories(tenancy.rooms.size())};
  for (std::size_t i = 0; i < tenancy.tenants.size(); ++i) {
    const Tenant& tenant = tenancy.tenants[i];
    const MemorySet possible = possible_rooms(tenant.expected, tenancy.rooms);
    if (possible == 0)
      return Shortfall{tenant.expected.allowed, tenant.bytes(), tenancy.are_layout_bounds_general,
                       i};
    if (sets.size() < most_sets_of_rooms) sets.insert(possible);
  }
  for (const MemorySet rooms : sets) {
    const Bytes needed =
        peak_confined_to(rooms, tenancy) + sum_over(rooms, tenancy, reserved_bytes);
    if (needed > sum_over(rooms, tenancy, std::mem_fn(&Room::capacity)))
      return Shortfall{rooms, needed, true};
  }
  return std::nullopt;
}

Bytes traffic_kept_beyond(const Tenancy& tenancy, std::size_t room) {
  const MemorySet up_to_room = all_memories(room + 1);
  Bytes traffic = 0;
  for (const Claim& claim : tenancy.certain) {
    if ((possible_rooms(claim, tenancy.rooms) & up_to_room) == 0) traffic += claim.traffic;
  }
  return traffic;
}

Bytes least_last_arena(const Tenancy& tenancy, std::span<const Layout> layouts) {
  const Room& room = tenancy.rooms.back();
  const MemorySet last = only_memory(tenancy.rooms.size() - 1);
  const Bytes elsewhere = sum_over(last - 1, tenancy, std::mem_fn(&Room::free_bytes));
  const Bytes in_all = peak_confined_to(all_memories(tenancy.rooms.size()), tenancy);
  const Bytes load =
      std::max(peak_confined_to(last, tenancy), in_all - std::min(in_all, elsewhere));
  Bytes least = align_up(load, room.alignment) + reserved_bytes(room);
  if (!room.reserved.empty()) least = std::max(least, room.reserved.back().end);

  bool holds_only_what_it_must = tenancy.are_layout_bounds_general;
  for (std::size_t i = 0; i < tenancy.tenants.size(); ++i) {
    if (layouts.back().offsets[i] &&
        possible_rooms(tenancy.tenants[i].expected, tenancy.rooms) != last) {
      holds_only_what_it_must = false;
    }
  }
  return std::max(least, holds_only_what_it_must ? layouts.back().bound : 0);
}

Bytes least_total_arena(const Tenancy& tenancy) {
  const MemorySet all = all_memories(tenancy.rooms.size());
  return peak_confined_to(all, tenancy) + sum_over(all, tenancy, reserved_bytes);
}

}  // namespace memplan
