#pragma once

#include <span>

#include "model/graph_data.hpp"

namespace memplan {

/// Hands tensors to the caller. One that was written leaves its operator's outputs, and its
/// readers wait for that operator instead. Imported views of them get bytes of their own.
void make_external(detail::GraphData& graph, std::span<const TensorId> tensors);

/// The graph with the views that hold under this aliasing: with `none`, imported ones are copies.
[[nodiscard]] Graph with_aliasing(const Graph& graph, Aliasing aliasing);

/// The graph with its bodies replaced by workspaces: `sizes` has an entry for each body, and an
/// operator takes the largest of its own.
[[nodiscard]] Graph with_bodies_as_workspaces(const Graph& graph, std::span<const Bytes> sizes);

}  // namespace memplan
