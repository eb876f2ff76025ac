#pragma once

#include "memplan/planner.hpp"

namespace memplan {

/// Judges a plan of one graph by one run. What must hold from run to run is left to the caller.
[[nodiscard]] std::vector<Violation> verify_one_run(const Graph& graph, const Plan& plan,
                                                    const VerifyOptions& options);

}  // namespace memplan
