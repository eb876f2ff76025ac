#pragma once

#include <string_view>

#include "memplan/planner.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// Judges the plan of a graph that has no bodies.
void check_flat_graph(const Graph& graph, std::string_view fingerprint, const Plan& plan,
                      const VerifyOptions& options, Findings& findings);

}  // namespace memplan
