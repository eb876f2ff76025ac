#pragma once

#include <span>

#include "model/graph_data.hpp"

namespace memplan {

/// Hands inputs and outputs to the caller. An output keeps its writer, which its readers wait for
/// as before. Optional views of them get bytes of their own.
void make_external(detail::GraphData& graph, std::span<const TensorId> tensors);

/// Adds a tensor that is like another, in its size too, but is no input or output.
[[nodiscard]] TensorId add_tensor_like(detail::GraphData& graph, TensorId model, std::string name);

/// What the tensor or operator of a run that is not its first goes by, in a graph of all the runs.
[[nodiscard]] std::string name_in_rerun(std::string_view name, std::size_t number);

[[nodiscard]] bool has_optional_views(const Graph& graph);

/// The graph with the views that hold under this aliasing: with `none`, optional ones are copies.
[[nodiscard]] Graph with_aliasing(const Graph& graph, Aliasing aliasing);

/// The graph with its bodies replaced by workspaces: `sizes` has an entry for each body, and an
/// operator takes the largest of its own.
[[nodiscard]] Graph with_bodies_as_workspaces(const Graph& graph, std::span<const Bytes> sizes);

}  // namespace memplan
