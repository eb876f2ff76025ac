#pragma once

#include <optional>

#include "lower/bodies.hpp"
#include "lower/shared_state.hpp"
#include "lower/tied_graph.hpp"
#include "pack/packer.hpp"
#include "schedule/order.hpp"

namespace memplan {

// Shares of what is left of a time limit, so that packing gets its turn.
inline constexpr double time_for_order = 0.5;
inline constexpr double time_for_order_bound = 0.3;

/// What holds for all the graphs of one plan.
struct Job {
  const PlanOptions& options;
  Assumptions assumed;
  const Strategy& strategy;
  SearchOptions search;
  /// Only for several graphs, or with reserved ranges.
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

/// What a job's `state` is for these graphs in this room.
[[nodiscard]] std::optional<SharedState> share_state(std::span<const Graph> graphs,
                                                     const Room& room);

/// Also sends the notes that planning the graph calls for.
[[nodiscard]] Order given_order_with_notes(const TiedGraph& tied, const Job& job);

/// Makes a finished plan of the flat graph speak of the graph that the user gave.
void relate_to_original(const FlatGraph& flat, const TiedGraph& tied, PlannedGraph& planned);

/// As `plan_graph`, but it takes this order, bounds only that, and sends no notes.
[[nodiscard]] GraphOutcome plan_graph_in_order(const TiedGraph& tied, const Order& order,
                                               const Job& job);

/// Schedules, lowers and packs one of a job's graphs.
[[nodiscard]] GraphOutcome plan_graph(const TiedGraph& tied, const Job& job);

}  // namespace memplan
