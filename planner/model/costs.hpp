#pragma once

#include <span>
#include <vector>

#include "memplan/graph.hpp"

namespace memplan {

/// Sums in floating point may differ by this much, and still count as equal.
inline constexpr double cost_tolerance = 1e-9;

/// What one run of each operator takes, in any one unit.
struct Costs {
  std::vector<double> of_operators;
  double total = 0;
  CostBasis basis = CostBasis::given;

  [[nodiscard]] double as_percent(double cost) const { return total > 0 ? 100 * cost / total : 0; }
  /// Of the runs that are not an operator's first.
  [[nodiscard]] double of_reruns(std::span<const std::uint32_t> runs) const;
};

/// The graph's own or, if no operator has one, an estimate.
[[nodiscard]] Costs costs_of(const Graph& graph);

}  // namespace memplan
