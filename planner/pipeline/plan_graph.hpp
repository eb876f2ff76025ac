#pragma once

#include <optional>

#include "lower/shared_state.hpp"
#include "lower/tied_graph.hpp"
#include "pack/packer.hpp"
#include "schedule/order.hpp"

namespace memplan {

/// What holds for all the graphs of one plan.
struct Job {
  const PlanOptions& options;
  Assumptions assumed;
  const Strategy& strategy;
  SearchOptions search;
  /// Only for several graphs.
  std::optional<SharedState> state;
};

struct GraphOutcome {
  /// Its offsets are in `planned`.
  Solution solution;
  /// Complete if the solution has an arena.
  PlannedGraph planned;
  Peak peak;
  /// Holds for every plan that the options allow. If it is within the capacity, there is an arena.
  Bytes lower_bound = 0;
  /// What the given order needs at least, if another was sought and its pins do not collide.
  std::optional<Bytes> given_order_bound;
  /// Of the graph's own operators, where `planned` has the model's nodes.
  Order order = {};
  std::optional<Recomputation> recomputation = {};
};

/// Schedules, lowers and packs one of a job's graphs.
[[nodiscard]] GraphOutcome plan_graph(const TiedGraph& tied, const Job& job);

}  // namespace memplan
