#include "model/costs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/arithmetic.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

/// Accelerators do about this many operations in the time that they take to move one byte.
constexpr double operations_per_byte = 100;

bool has_type(const Operator& op, std::initializer_list<std::string_view> types) {
  return std::ranges::find(types, op.type) != types.end();
}

double product_of(std::span<const std::uint64_t> extents) {
  return std::accumulate(extents.begin(), extents.end(), 1.0, std::multiplies<double>());
}

/// A graph file's types are free labels, so nothing is known of its operations.
bool knows_operations(const Graph& graph) {
  return origin_of(graph).node_count > 0 && !origin_of(graph).shapes.empty();
}

/// Only products and convolutions take longer to compute than to read and write. Over ranges, only
/// the weights have a fixed shape.
double count_operations(const Graph& graph, const Operator& op) {
  const std::vector<TensorShape>& shapes = origin_of(graph).shapes;
  if (!knows_operations(graph) || op.inputs.size() < 2 || op.outputs.empty()) return 0;
  const auto is_fixed = [&](TensorId id) {
    return !shapes[index_of(id)].dtype.empty() && shapes[index_of(id)].named_extents.empty();
  };
  const auto fixed_extents = [&](TensorId id) {
    return is_fixed(id) ? std::span(shapes[index_of(id)].extents)
                        : std::span<const std::uint64_t>();
  };
  const std::span<const std::uint64_t> data = fixed_extents(op.inputs[0]);
  const std::span<const std::uint64_t> weights = fixed_extents(op.inputs[1]);
  if (weights.empty() || graph[op.inputs[1]].bytes == 0) return 0;
  const auto elements_of = [&](TensorId id) {
    if (is_fixed(id)) return product_of(fixed_extents(id));
    return product_of(weights) * static_cast<double>(graph[id].bytes) /
           static_cast<double>(graph[op.inputs[1]].bytes);
  };
  const double read = elements_of(op.inputs[0]);
  const double written = elements_of(op.outputs[0]);

  if (has_type(op, {"Conv", "CONV_2D", "Convolution", "FULLY_CONNECTED", "FullyConnected"})) {
    return 2 * written * product_of(weights.subspan(1));
  }
  if (op.type == "ConvTranspose") return 2 * read * product_of(weights.subspan(1));
  if (!has_type(op, {"Gemm", "MatMul", "BATCH_MATMUL", "batch_dot", "dot"})) return 0;
  // This is so however two matrices are transposed.
  if (weights.size() == 2) return 2 * std::sqrt(read * product_of(weights) * written);
  return data.empty() ? 0 : 2 * written * static_cast<double>(data.back());
}

double estimate(const Graph& graph, const Operator& op) {
  const auto is_view = [&](TensorId id) { return graph[id].view_of.has_value(); };
  const bool only_makes_views =
      !op.outputs.empty() && op.updates.empty() && std::ranges::all_of(op.outputs, is_view);
  if (only_makes_views) return 0;

  double bytes = 0;
  for (const auto* used : {&op.inputs, &op.outputs, &op.updates}) {
    for (const TensorId id : *used) bytes += static_cast<double>(graph[id].bytes);
  }
  return std::max(bytes, count_operations(graph, op) / operations_per_byte);
}

}  // namespace

double Costs::of_reruns(std::span<const std::uint32_t> runs) const {
  std::vector<bool> has_run(of_operators.size());
  double cost = 0;
  for (const std::uint32_t op : runs) {
    if (has_run[op]) cost += of_operators[op];
    has_run[op] = true;
  }
  return cost;
}

Costs costs_of(const Graph& graph) {
  const auto has_cost = [](const Operator& op) { return op.cost.has_value(); };
  const bool are_given = std::ranges::any_of(graph.operators(), has_cost);
  Costs costs{.basis = detail::GraphData::of(graph).cost_basis};
  if (!are_given) {
    costs.basis = knows_operations(graph) ? CostBasis::operations : CostBasis::bytes;
  }
  for (const Operator& op : graph.operators()) {
    const double cost = are_given ? op.cost.value_or(0) : estimate(graph, op);
    costs.of_operators.push_back(cost);
    costs.total += cost;
  }
  return costs;
}

}  // namespace memplan
