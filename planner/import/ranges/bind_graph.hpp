#pragma once

#include <functional>

#include "import/binding.hpp"
#include "model/graph_data.hpp"

namespace memplan {

/// One format's reader. It takes the dimensions from `Binding::dims`, and computes with them.
using GraphReader = std::function<detail::GraphData(Binding&)>;

/// Reads a graph at the binding's options. With ranges, it reads once for each region in which the
/// reader decides alike, and merges the results: the graph has each tensor's greatest size, and the
/// views and permissions that hold everywhere. Throws `Error` if the model is invalid at any point.
[[nodiscard]] Graph bind_graph(const std::string& source, const GraphReader& read,
                               Binding& binding);

}  // namespace memplan
