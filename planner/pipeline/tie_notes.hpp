#pragma once

#include <span>
#include <vector>

#include "memplan/planner.hpp"

namespace memplan {

/// What a run copies, and an output that looks meant for another graph's input but is not tied.
[[nodiscard]] std::vector<Diagnostic> notes_on_ties(std::span<const Graph> graphs,
                                                    std::span<const PlannedGraph> planned);

}  // namespace memplan
