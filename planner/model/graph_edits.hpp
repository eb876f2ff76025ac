#pragma once

#include <span>

#include "model/graph_data.hpp"

namespace memplan {

/// Hands tensors to the caller. One that was written leaves its operator's outputs, and its
/// readers wait for that operator instead. Imported views of them get bytes of their own.
void make_external(detail::GraphData& graph, std::span<const TensorId> tensors);

/// An imported graph whose view operators all copy. Any other graph is returned as it is.
[[nodiscard]] Graph without_imported_views(const Graph& graph);

/// The graph with its bodies replaced by workspaces: `sizes` has an entry for each body, and an
/// operator takes the largest of its own.
[[nodiscard]] Graph with_bodies_as_workspaces(const Graph& graph, std::span<const Bytes> sizes);

}  // namespace memplan
