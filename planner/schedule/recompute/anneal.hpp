#pragma once

#include <functional>
#include <optional>

#include "schedule/recompute/program.hpp"

namespace memplan::recompute {

/// The least cost within a load or, without one, the least load within a cost.
struct Goal {
  std::optional<std::int64_t> load;
  /// In percent.
  double extra_cost = 0;
};

struct Annealing {
  Goal goal;
  std::uint64_t moves = 0;
  /// At the start, in the mean cost of a task.
  double temperature = 1;
  /// What the mean load counts for, beside the peak. The higher it is, the looser is the packing.
  double weight_of_mean_load = 0;
  std::uint64_t seed = 0;
  /// It is told the present extra cost every few milliseconds, and can end the search early.
  std::function<bool(double)> may_go_on;
};

struct Annealed {
  Sequence sequence;
  std::int64_t load = 0;
  double extra_cost = 0;
};

/// The best sequence that simulated annealing finds from a runnable one. If none meets the goal's
/// load, it is the one with the least. The same arguments always give the same sequence.
[[nodiscard]] Annealed anneal(const Program& program, Sequence start, const Annealing& options);

}  // namespace memplan::recompute
