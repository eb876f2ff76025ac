#pragma once

#include "memplan/planner.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// An executor trusts a plan's ranges and the expressions for its sizes. So the ranges must be the
/// graph's, and each expression must give the graph's size at every point.
void check_range_claims(const Graph& graph, const PlannedGraph& planned, Findings& findings);

}  // namespace memplan
