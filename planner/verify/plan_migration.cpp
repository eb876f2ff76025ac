#include "verify/plan_migration.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/arithmetic.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

/// The graph, with these tensors outside the arena in it and in its bodies.
detail::GraphData leaving_out(const Graph& graph, const std::set<std::string_view>& names) {
  detail::GraphData data = detail::GraphData::of(graph);
  std::vector<TensorId> leaving;
  for (std::size_t i = 0; i < data.tensors.size(); ++i) {
    if (names.contains(data.tensors[i].name)) leaving.push_back(id_at<TensorId>(i));
  }
  // Only an output may be both written and external.
  data.outputs.insert(data.outputs.end(), leaving.begin(), leaving.end());
  make_external(data, leaving);
  for (Body& body : data.bodies) body.graph = leaving_out(body.graph, names).into_graph();
  return data;
}

void trim_sizes(const Graph& graph, std::vector<Placement>& tensors) {
  std::unordered_map<std::string_view, Bytes> sizes;
  for (const Tensor& tensor : graph.tensors()) {
    if (tensor.kind != TensorKind::external) sizes.emplace(tensor.name, tensor.bytes);
  }
  for (Placement& planned : tensors) {
    const auto own = sizes.find(planned.name);
    if (own != sizes.end()) planned.bytes = std::min(planned.bytes, own->second);
  }
  for (const Body& body : graph.bodies()) trim_sizes(body.graph, tensors);
}

}  // namespace

Plan narrow_to_point(const Graph& graph, const Plan& plan, const Dims& point) {
  const Plan narrowed = plan_at(plan, point);
  detail::PlanData data = detail::PlanData::of(narrowed);
  PlannedGraph& planned = data.graphs.front();
  std::vector<Placement> trimmed = planned.tensors;
  trim_sizes(graph, trimmed);
  for (const std::uint32_t index : planned.bounded) planned.tensors[index] = trimmed[index];
  return Plan(std::move(data));
}

std::optional<Migrated> migrate_earlier_plan(const Graph& graph, const Plan& plan) {
  if (!origin_of(graph).is_revised || plan.graphs().size() != 1) return std::nullopt;
  const PlannedGraph& planned = plan.graphs().front();
  if (!planned.fingerprint.starts_with(first_scheme)) return std::nullopt;

  detail::GraphData as_planned =
      leaving_out(graph, {planned.dynamic.begin(), planned.dynamic.end()});
  std::ranges::copy(planned.dynamic, std::back_inserter(as_planned.origin.dynamic));
  detail::PlanData trimmed = detail::PlanData::of(plan);
  trimmed.graphs.front().fingerprint.clear();
  trim_sizes(graph, trimmed.graphs.front().tensors);
  return Migrated{std::move(as_planned).into_graph(), Plan(std::move(trimmed))};
}

}  // namespace memplan
