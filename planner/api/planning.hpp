#pragma once

#include <span>

#include "analysis/layout.hpp"
#include "api/bodies.hpp"
#include "memplan/planner.hpp"
#include "pack/search_options.hpp"

// What comes before packing a graph. Converting one needs it too.
namespace memplan {

/// The options, with the graphs' own defaults for those that are left empty. Where the graphs'
/// differ, the safest applies.
[[nodiscard]] AnalysisOptions assumptions_for(std::span<const Graph> graphs,
                                              const PlanOptions& options);

[[nodiscard]] FlatGraph plan_bodies(const Graph& graph, const PlanOptions& options,
                                    const AnalysisOptions& assumed,
                                    const SearchOptions& search = {});

/// The graph's peak load in this order, or its highest pin, without packing it.
[[nodiscard]] Bytes bound_in_order(const Graph& graph, const Order& order,
                                   const AnalysisOptions& assumed);

/// The same in its given order.
[[nodiscard]] Bytes lower_bound_of(const Graph& graph, const AnalysisOptions& assumed);

void note_dynamic_tensors(const Graph& graph, const NoteHandler& on_note);

}  // namespace memplan
