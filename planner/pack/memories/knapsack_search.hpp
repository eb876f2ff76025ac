#pragma once

#include "pack/memories/knapsack.hpp"
#include "pack/search_options.hpp"

namespace memplan {

struct Selection {
  /// For each item. The chosen ones fit.
  std::vector<bool> is_chosen;
  /// Every choice that fits leaves out at least this much value.
  double least_loss = 0;
};

/// Chooses for the most value, with work that is linear in the items.
///
/// Each slice gets a price for a byte, and an item is worth its value less its rent. The best
/// subset at those values, plus the rent of all the room, bounds every choice, and subgradient
/// steps move the prices to lower that. It is far tighter than the linear relaxation, because the
/// largest items stay whole. The prices also rank the items for a greedy choice, in which random
/// sets of items are then decided again exactly.
[[nodiscard]] Selection solve_knapsack(const Knapsack& knapsack, const SearchOptions& options);

}  // namespace memplan
