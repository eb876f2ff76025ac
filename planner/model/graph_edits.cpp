#include "model/graph_edits.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace memplan {
namespace {

void make_copy(Tensor& view) {
  view.view_of.reset();
  view.view_offset = 0;
}

}  // namespace

void make_external(detail::GraphData& graph, std::span<const TensorId> tensors) {
  std::vector<bool> is_leaving(graph.tensors.size());
  for (const TensorId id : tensors) is_leaving[index_of(id)] = true;
  const auto leaves = [&](TensorId id) -> bool { return is_leaving[index_of(id)]; };

  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    Tensor& tensor = graph.tensors[i];
    if (tensor.view_of && tensor.is_view_optional && leaves(*tensor.view_of)) make_copy(tensor);
    if (!is_leaving[i]) continue;
    tensor = {.name = tensor.name,
              .bytes = tensor.bytes,
              .kind = TensorKind::external,
              .line = tensor.line};
  }
  for (Operator& op : graph.operators) {
    std::erase_if(op.in_place, [&](const InPlace& pair) { return leaves(pair.output); });
  }
}

TensorId add_tensor_like(detail::GraphData& graph, TensorId model, std::string name) {
  Tensor tensor = graph.tensors[index_of(model)];
  if (graph.origin.bounded.contains(tensor.name)) graph.origin.bounded.insert(name);
  tensor.name = std::move(name);
  graph.tensors.push_back(std::move(tensor));
  if (index_of(model) < graph.sizes.size()) graph.set_size(graph.sizes[index_of(model)]);
  graph.origin.shapes.clear();
  return id_at<TensorId>(graph.tensors.size() - 1);
}

std::string name_in_rerun(std::string_view name, std::size_t number) {
  return std::string(name) + " (run " + std::to_string(number) + ')';
}

bool has_optional_views(const Graph& graph) {
  return std::ranges::any_of(graph.tensors(), is_optional_view);
}

void drop_slices_and_overlaps(detail::GraphData& graph) {
  for (Operator& op : graph.operators) drop_slices_and_overlaps(op, [](TensorId) { return true; });
}

Graph with_aliasing(const Graph& graph, Aliasing aliasing) {
  const bool loses_views = aliasing == Aliasing::none && has_optional_views(graph);
  const bool loses_slices =
      has_slices_or_overlaps(graph) && !may_slice_and_overlap(graph, aliasing);
  if (!loses_views && !loses_slices) return graph;
  detail::GraphData data = detail::GraphData::of(graph);
  for (Tensor& tensor : data.tensors) {
    if (loses_views && tensor.is_view_optional) make_copy(tensor);
  }
  if (loses_slices) drop_slices_and_overlaps(data);
  return std::move(data).into_graph();
}

std::optional<Graph> with_views_as_slices(const Graph& graph) {
  if (!has_optional_views(graph)) return graph;
  detail::GraphData data = detail::GraphData::of(graph);
  for (Operator& op : data.operators) {
    for (const TensorId id : op.outputs) {
      Tensor& view = data.tensors[index_of(id)];
      const std::optional<TensorId> base = view.view_of;
      if (!base || !view.is_view_optional) continue;
      if (std::ranges::count(op.inputs, *base) == 0) return std::nullopt;
      std::erase_if(op.slices, [&](const Slice& own) { return own.whole == id || own.part == id; });
      op.slices.push_back({*base, id, 0});
      make_copy(view);
    }
  }
  return std::move(data).into_graph();
}

Graph with_bodies_as_workspaces(const Graph& graph, std::span<const Bytes> sizes) {
  const std::span<const Body> bodies = graph.bodies();
  if (bodies.empty()) return graph;
  detail::GraphData data = detail::GraphData::of(graph);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Bytes& workspace = data.operators[index_of(bodies[i].op)].workspace;
    workspace = std::max(workspace, sizes[i]);
  }
  data.bodies.clear();
  return std::move(data).into_graph();
}

}  // namespace memplan
