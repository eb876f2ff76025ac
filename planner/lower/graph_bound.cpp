#include "lower/graph_bound.hpp"

#include "lower/bodies.hpp"
#include "lower/lower.hpp"
#include "model/graph_edits.hpp"

namespace memplan {

Graph with_least_workspaces(const Graph& graph, const Assumptions& assumed) {
  const Graph flat = flatten_at_bounds(
      graph, [&](const Graph& body) { return lower_bound_of(body, assumed.for_bodies()); });
  return with_aliasing(flat, assumed.aliasing);
}

Graph without_shaped_outputs(const Graph& graph) {
  if (!has_slices_or_overlaps(graph)) return graph;
  std::vector<bool> is_emptied(graph.tensors().size());
  for (const Operator& op : graph.operators()) {
    for (const Overlap& overlap : op.overlaps) is_emptied[index_of(overlap.output)] = true;
    for (const Slice& slice : op.slices) is_emptied[index_of(ends_of(slice, op).first)] = true;
  }
  const StorageMap storages(graph);
  detail::GraphData data = detail::GraphData::of(graph);
  drop_slices_and_overlaps(data);
  for (std::size_t i = 0; i < data.tensors.size(); ++i) {
    if (!is_emptied[index_of(storages.storage(id_at<TensorId>(i)))]) continue;
    data.tensors[i].bytes = 0;
    data.tensors[i].view_offset = 0;
  }
  return std::move(data).into_graph();
}

Bytes largest_storage(const Graph& graph, const Assumptions& assumed) {
  Bytes largest = 0;
  for (const Tensor& tensor : graph.tensors()) {
    if (!tensor.view_of && tensor.kind != TensorKind::external)
      largest = std::max(largest, tensor.bytes);
  }
  return align_up(largest, assumed.alignment);
}

Bytes lower_bound_of(const Graph& graph, const Assumptions& assumed) {
  const Schedule schedule(with_least_workspaces(graph, assumed), given_order(graph));
  return bound_of(schedule, assumed).bytes();
}

}  // namespace memplan
