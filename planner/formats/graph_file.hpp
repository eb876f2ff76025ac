#pragma once

#include "memplan/graph.hpp"
#include "memplan/planner.hpp"
#include "text/document.hpp"

namespace memplan {

/// Reads the graph format from a parsed YAML or JSON file. `planned_dims` replace its defaults.
[[nodiscard]] Graph read_graph_file(const Document& document, const LoadOptions& options,
                                    const Dims& planned_dims = {});

}  // namespace memplan
