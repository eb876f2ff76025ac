#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pack/instance.hpp"

namespace memplan {

/// A knapsack at every moment: the chosen items that are live in a slice must fit its capacity.
struct Knapsack {
  struct Item {
    Span span;
    std::int64_t size = 0;
    double value = 0;
  };

  std::vector<Item> items;
  /// For each slice. None is negative.
  std::vector<std::int64_t> capacities;

  /// For each slice: the sizes of the chosen items.
  [[nodiscard]] std::vector<std::int64_t> loads(const std::vector<bool>& is_chosen) const;
  [[nodiscard]] double value(const std::vector<bool>& is_chosen) const;
};

/// The most valuable choice if no more than `width` items are live at once. Its items are in the
/// order of their starts.
///
/// It sweeps through time with a table of every subset of the live items. Where there are too
/// many, the smallest leaves the table and takes no room from then on. The choice may then pass a
/// capacity, but no choice that fits is worth more. Takes 2^width steps for each item.
[[nodiscard]] std::vector<bool> best_subset(const Knapsack& knapsack, unsigned width);

}  // namespace memplan
