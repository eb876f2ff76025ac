#include "memplan/graph.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/arithmetic.hpp"
#include "base/dtype.hpp"
#include "base/messages.hpp"
#include "memplan/planner.hpp"
#include "model/graph_data.hpp"

namespace memplan {

Graph::Graph(std::shared_ptr<const detail::GraphData> data) noexcept : data_(std::move(data)) {}

const std::string& Graph::name() const noexcept { return data_->name; }
const std::string& Graph::source() const noexcept { return data_->source; }
const Dims& Graph::dims() const noexcept { return data_->dims; }
const DimDomain& Graph::domain() const noexcept { return data_->domain; }
std::span<const Tensor> Graph::tensors() const noexcept { return data_->tensors; }
std::span<const Operator> Graph::operators() const noexcept { return data_->operators; }
std::span<const TensorId> Graph::inputs() const noexcept { return data_->inputs; }
std::span<const TensorId> Graph::outputs() const noexcept { return data_->outputs; }
std::span<const Body> Graph::bodies() const noexcept { return data_->bodies; }
std::span<const Tie> Graph::ties() const noexcept { return data_->ties; }
const std::string& Graph::state_owner() const noexcept { return data_->state_owner; }

const Tensor& Graph::operator[](TensorId id) const {
  if (index_of(id) >= data_->tensors.size()) throw Error("that tensor id is another graph's");
  return data_->tensors[index_of(id)];
}

const Operator& Graph::operator[](OperatorId id) const {
  if (index_of(id) >= data_->operators.size()) throw Error("that operator id is another graph's");
  return data_->operators[index_of(id)];
}

GraphBuilder::GraphBuilder(std::string name, std::string source)
    : data_(std::make_unique<detail::GraphData>()) {
  data_->name = std::move(name);
  data_->source = std::move(source);
}

GraphBuilder::GraphBuilder(GraphBuilder&&) noexcept = default;
GraphBuilder& GraphBuilder::operator=(GraphBuilder&&) noexcept = default;
GraphBuilder::~GraphBuilder() = default;

TensorId GraphBuilder::add_tensor(Tensor tensor) {
  data_->tensors.push_back(std::move(tensor));
  return id_at<TensorId>(data_->tensors.size() - 1);
}

OperatorId GraphBuilder::add_operator(Operator op) {
  data_->operators.push_back(std::move(op));
  return id_at<OperatorId>(data_->operators.size() - 1);
}

void GraphBuilder::add_input(TensorId id) { data_->inputs.push_back(id); }
void GraphBuilder::add_output(TensorId id) { data_->outputs.push_back(id); }
void GraphBuilder::add_body(Body body) { data_->bodies.push_back(std::move(body)); }
void GraphBuilder::add_tie(Tie tie) { data_->ties.push_back(std::move(tie)); }
void GraphBuilder::set_state_owner(std::string owner) { data_->state_owner = std::move(owner); }
void GraphBuilder::set_cost_basis(CostBasis basis) { data_->cost_basis = basis; }
void GraphBuilder::set_dims(Dims dims) { data_->dims = std::move(dims); }

Graph GraphBuilder::build() {
  // A copy is checked, so that a builder that fails is left as it was.
  if (!data_->bodies.empty()) check_body_rules(detail::GraphData(*data_).into_graph());
  Graph graph = std::move(*data_).into_graph();
  *data_ = {};
  return graph;
}

const detail::GraphData& detail::GraphData::of(const Graph& graph) { return *graph.data_; }

Graph detail::GraphData::into_graph() && {
  check_rules(*this);
  return Graph(std::make_shared<const GraphData>(std::move(*this)));
}

void detail::GraphData::set_size(std::string expression) {
  if (expression.empty()) return;
  sizes.resize(tensors.size());
  sizes.back() = std::move(expression);
}

std::unordered_map<std::string_view, std::string_view> size_expressions(const Graph& graph) {
  const detail::GraphData& data = detail::GraphData::of(graph);
  std::unordered_map<std::string_view, std::string_view> found;
  for (std::size_t i = 0; i < data.sizes.size(); ++i) {
    if (!data.sizes[i].empty()) found.emplace(data.tensors[i].name, data.sizes[i]);
  }
  for (const Body& body : data.bodies) found.merge(size_expressions(body.graph));
  return found;
}

std::optional<PlacementId> find_placement(const Plan& plan, const Graph& graph, TensorId tensor,
                                          std::size_t index) {
  if (index >= plan.graphs().size()) throw Error("the plan has no graph with that index");
  const Tensor* storage = &graph[tensor];
  while (storage->view_of) storage = &graph[*storage->view_of];
  if (storage->kind == TensorKind::external) return std::nullopt;

  const Tensor& wanted = graph[tensor];
  const std::optional<PlacementId> found = plan.find(wanted.name, index);
  // A body has no dimensions of its own, and another tool's plan may not record them.
  const PlannedGraph& planned = plan.graphs()[index];
  const bool is_at_a_point = !planned.domain.empty() && graph.domain().empty();
  const bool is_same_bucket =
      graph.dims().empty() ||
      (is_at_a_point ? covers(planned, graph.dims())
                     : planned.dims.empty() || planned.dims == graph.dims());
  if (found && plan[*found].bytes >= wanted.bytes && is_same_bucket) return found;
  fail_at({graph.source()},
          fmt::format("graph {} of the plan is not the graph that has {}; give this graph's plan, "
                      "and its index there",
                      index, quote(wanted.name)),
          Code::stale_plan, {wanted.name});
}

Bytes tensor_bytes(const std::vector<std::uint64_t>& shape, std::string_view dtype) {
  return dense_bytes(shape, find_dtype(dtype).bits);
}

bool has_slices_or_overlaps(const Graph& graph) {
  return std::ranges::any_of(graph.operators(),
                             [](const Operator& op) { return has_slices_or_overlaps(op); });
}

bool may_slice_and_overlap(const Graph& graph, Aliasing aliasing) {
  const LoadRecord& loaded = detail::GraphData::of(graph).loaded_with;
  const auto is_on_first_stream = [&](const Operator& op) {
    return op.stream == graph.operators().front().stream;
  };
  return (aliasing == Aliasing::all || loaded.slices || !loaded.overlap_ops.empty()) &&
         std::ranges::all_of(graph.operators(), is_on_first_stream);
}

}  // namespace memplan
