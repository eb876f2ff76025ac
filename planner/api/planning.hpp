#pragma once

#include <span>

#include "analysis/layout.hpp"
#include "api/bodies.hpp"
#include "api/packing.hpp"
#include "api/state_homes.hpp"
#include "memplan/planner.hpp"

// The steps of planning one graph.
namespace memplan {

/// The options, with the graphs' own defaults for those that are left empty. Where the graphs'
/// differ, the safest applies.
[[nodiscard]] AnalysisOptions assumptions_for(std::span<const Graph> graphs,
                                              const PlanOptions& options);

[[nodiscard]] FlatGraph plan_bodies(const Graph& graph, const PlanOptions& options,
                                    const AnalysisOptions& assumed,
                                    const SearchOptions& search = {});

/// The graph's peak load in its given order, or its highest pin, without packing it.
[[nodiscard]] Bytes lower_bound_of(const Graph& graph, const AnalysisOptions& assumed);

void note_dynamic_tensors(const Graph& graph, const NoteHandler& on_note);

struct PackedGraph {
  /// Its `offsets` are spent, and its peak is described.
  Packed packed;
  /// Complete if `packed` has an arena.
  PlannedGraph planned;
  /// What the given order needs at least, if another was sought.
  std::optional<Bytes> given_order_bound;
};

/// `homes` is null when the graph has the arena to itself.
[[nodiscard]] PackedGraph pack_graph(const Graph& graph, const PlanOptions& options,
                                     const AnalysisOptions& assumed, const Packer& packer,
                                     const StateHomes* homes);

}  // namespace memplan
