#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/work_budget.hpp"
#include "pack/instance.hpp"

namespace memplan {

/// What it costs to put one item into an `Occupancy`, beside the steps that its search counts.
inline constexpr std::uint64_t steps_per_item_placed = 500;

/// Puts each item in turn at the lowest offset that is free for its whole life. It gives up once
/// the arena reaches `arena_to_beat`, or the budget ends.
[[nodiscard]] std::optional<Packing> try_first_fit(const Instance& instance,
                                                   std::span<const std::uint32_t> order,
                                                   Bytes arena_to_beat, WorkBudget budget);

/// The classic rule: first fit by falling size, and then by start.
[[nodiscard]] Packing pack_largest_first(const Instance& instance);

}  // namespace memplan
