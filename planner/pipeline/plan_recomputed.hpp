#pragma once

#include "pipeline/plan_graph.hpp"

namespace memplan {

/// Throws `Error` unless recomputation has an aim, and an aim has recomputation.
void check_recompute_options(const PlanOptions& options);

/// As `plan_graph`, but operators may run again. Throws `Error` for a tie or several streams.
[[nodiscard]] GraphOutcome plan_recomputed(const TiedGraph& tied, const Job& job);

}  // namespace memplan
