#pragma once

#include <span>

#include "import/ranges/partition.hpp"
#include "model/graph_data.hpp"

namespace memplan {

/// One graph for all regions, from a graph for each. A tensor takes its greatest size, and is
/// dynamic if it is so anywhere. A view or a permission stays if every region has it, and a body
/// if any has. So a plan that is safe for this graph is safe at every point.
[[nodiscard]] detail::GraphData merge_parts(std::span<const detail::GraphData> graphs,
                                            Partition& partition);

}  // namespace memplan
