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

/// Calls `visit` with each tensor that the operator's in-place pairs, slices and overlaps name.
template <class Visitor>
void for_each_permitted(Operator& op, Visitor visit) {
  for (InPlace& pair : op.in_place) {
    visit(pair.output);
    visit(pair.input);
  }
  for (Slice& slice : op.slices) {
    visit(slice.whole);
    visit(slice.part);
  }
  for (Overlap& overlap : op.overlaps) {
    visit(overlap.output);
    visit(overlap.input);
  }
}

/// Drops those that name a tensor for which `is_excluded` holds.
template <class Predicate>
void drop_slices_and_overlaps(Operator& op, Predicate is_excluded) {
  std::erase_if(op.slices, [&](const Slice& slice) {
    return is_excluded(slice.whole) || is_excluded(slice.part);
  });
  std::erase_if(op.overlaps, [&](const Overlap& overlap) {
    return is_excluded(overlap.output) || is_excluded(overlap.input);
  });
}

void drop_slices_and_overlaps(detail::GraphData& graph);

[[nodiscard]] bool has_optional_views(const Graph& graph);

/// The graph with the views, slices and overlaps that hold under this aliasing. With `none`,
/// optional views are copies.
[[nodiscard]] Graph with_aliasing(const Graph& graph, Aliasing aliasing);

/// The graph with each optional view as a copy that may lie on its base, as a slice may. Nothing
/// if one is made from another tensor than its base.
[[nodiscard]] std::optional<Graph> with_views_as_slices(const Graph& graph);

/// The graph with its bodies replaced by workspaces: `sizes` has an entry for each body, and an
/// operator takes the largest of its own.
[[nodiscard]] Graph with_bodies_as_workspaces(const Graph& graph, std::span<const Bytes> sizes);

}  // namespace memplan
