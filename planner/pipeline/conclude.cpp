#include "pipeline/conclude.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "pack/memories/knapsack.hpp"
#include "pack/memories/room_bounds.hpp"

namespace memplan {
namespace {

/// Of the tenants that can lie only in these rooms.
Peak peak_within(MemorySet rooms, const Tenancy& tenancy, std::span<const std::string> names) {
  const std::vector<Claim> claims = expected_claims(tenancy);
  const Slices slices = slices_of(claims);
  Knapsack all{.capacities = std::vector<std::int64_t>(slices.count())};
  std::vector<bool> is_within;
  for (const Claim& claim : claims) {
    all.items.push_back({slices.span_of(claim.box), static_cast<std::int64_t>(claim.box.end)});
    is_within.push_back((possible_rooms(claim, tenancy.rooms) & ~rooms) == 0);
  }
  const std::vector<std::int64_t> loads = all.loads(is_within);
  const auto slice = static_cast<std::size_t>(std::ranges::max_element(loads) - loads.begin());
  Peak peak{.bytes = static_cast<Bytes>(loads[slice]), .time = slices.start_of(slice)};
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const Span span = all.items[i].span;
    if (is_within[i] && span.first <= slice && slice < span.end)
      peak.residents.push_back({names[i], claims[i].box.end});
  }
  std::ranges::stable_sort(peak.residents, std::greater<>(), &Peak::Resident::bytes);
  return peak;
}

Shortage describe_shortfall(const Shortfall& shortfall, std::span<const Room> rooms) {
  Shortage shortage{.bytes = shortfall.bytes};
  for (std::size_t i = 0; i < rooms.size(); ++i) {
    if ((shortfall.rooms & only_memory(i)) == 0) continue;
    shortage.memories.push_back(rooms[i].name);
    shortage.capacity += rooms[i].capacity;
  }
  return shortage;
}

PlannedMemory describe_memory(const Memory& memory, const Room& room, const Layout& layout,
                              std::span<const Tenant> tenants) {
  PlannedMemory planned{memory.name, layout.arena, room.alignment, room.alignment, memory.capacity};
  for (std::size_t i = 0; i < tenants.size(); ++i) {
    if (!layout.offsets[i]) continue;
    planned.base_alignment =
        std::max(planned.base_alignment, Bytes{1} << std::countr_zero(tenants[i].alignment));
  }
  return planned;
}

}  // namespace

Fit judge_fit(const Outcome& outcome, std::optional<Bytes> capacity) {
  if (!capacity) return Fit::found;
  if (outcome.lower_bound > *capacity) return Fit::impossible;
  return outcome.best_arena <= *capacity ? Fit::found : Fit::not_found;
}

Outcome describe_assignment(const Tenancy& tenancy, const Assignment& assignment,
                            std::span<const std::string> names, const PlanOptions& options,
                            detail::PlanData& plan) {
  const std::optional<Shortfall>& shortfall = assignment.shortfall;
  Outcome outcome{
      .fit = Fit::found,
      .lower_bound = least_total_arena(tenancy),
      .peak = peak_within(shortfall && shortfall->is_proved ? shortfall->rooms : ~MemorySet{0},
                          tenancy, names)};
  outcome.packing_bound = outcome.lower_bound;
  if (shortfall) {
    outcome.fit = shortfall->is_proved ? Fit::impossible : Fit::not_found;
    outcome.shortage = describe_shortfall(*shortfall, tenancy.rooms);
    if (shortfall->oversized) outcome.shortage->tensor = names[*shortfall->oversized];
    return outcome;
  }
  plan.traffic = assignment.traffic;
  plan.alignment = std::ranges::min(tenancy.rooms, {}, &Room::alignment).alignment;
  for (std::size_t i = 0; i < tenancy.rooms.size(); ++i) {
    const PlannedMemory& memory = plan.memories.emplace_back(describe_memory(
        options.memories[i], tenancy.rooms[i], assignment.layouts[i], tenancy.tenants));
    outcome.best_arena += memory.arena_bytes;
    plan.base_alignment = std::max(plan.base_alignment, memory.base_alignment);
  }
  return outcome;
}

}  // namespace memplan
