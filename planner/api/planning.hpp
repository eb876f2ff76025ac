#pragma once

#include "analysis/layout.hpp"
#include "api/bodies.hpp"
#include "memplan/planner.hpp"
#include "pack/search_options.hpp"

// The steps of `plan` that other commands need too.
namespace memplan {

/// The options, with the graph's own defaults for those that are left empty.
[[nodiscard]] AnalysisOptions assumptions_for(const Graph& graph, const PlanOptions& options);

[[nodiscard]] FlatGraph plan_bodies(const Graph& graph, const PlanOptions& options,
                                    const AnalysisOptions& assumed,
                                    const SearchOptions& search = {});

/// The graph's lower bound, without packing it.
[[nodiscard]] Bytes lower_bound_of(const Graph& graph, const AnalysisOptions& assumed);

void note_dynamic_tensors(const Graph& graph, const NoteHandler& on_note);

}  // namespace memplan
