#pragma once

#include <span>

#include "memplan/planner.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// Each tied input and output lies at one offset in all graphs, and a graph that has no output for
/// a home writes nothing there. The plan has passed each graph's own checks.
void check_homes(std::span<const Graph> graphs, const Plan& plan, Findings& findings);

}  // namespace memplan
