#pragma once

#include <span>

#include "model/plan_data.hpp"
#include "pipeline/plan_graph.hpp"

namespace memplan {

/// Chooses a memory for each storage of a job's graphs, and packs each memory. If they fit, it
/// fills in the plan's graphs and memories.
[[nodiscard]] Outcome plan_in_memories(std::span<const TiedGraph> graphs, const Job& job,
                                       detail::PlanData& plan);

}  // namespace memplan
