#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "memplan/graph.hpp"
#include "model/load_record.hpp"

namespace memplan {

/// What an imported model says beyond its graph, for messages and for the plan's indices. It is
/// empty for any other graph.
struct Origin {
  /// The length of the file's own list of operators, which a plan's `order` indexes.
  std::uint32_t node_count = 0;
  /// Each operator's index in that list. Nodes that touch nothing in the arena are left out.
  std::vector<std::uint32_t> node_indices;
  /// Each tensor's shape, which a graph file may give too. Where that is not known, the `dtype` is
  /// empty. `named_extents` says how it grows, and `extents` are then those at some point.
  std::vector<TensorShape> shapes;
  /// Tensors whose size depends on data. `after` stands in for them among the operators.
  std::vector<std::string> dynamic;
  /// The first release read the same file as another graph, so its fingerprint cannot match.
  bool is_revised = false;
  /// Types that some kernels can run in place, but those of the model's usual runtime cannot.
  std::set<std::string> withheld_types;
  /// Those of `dynamic` that are outputs. It is needed only while the graph is being loaded.
  std::vector<std::string> dynamic_outputs = {};
  /// Those of `dynamic` from which the rest follow, each with a shape to fill in: "kept=NxN".
  std::vector<std::string> roots = {};
  /// The tensors whose `bytes` is only their worst case, where a plan can say so.
  std::set<std::string> bounded = {};
  /// Operators that are random, have hidden state, are of an unknown type, or use a dynamic tensor.
  std::set<OperatorId> unrepeatable = {};

  /// The index by which a plan's `order` names an operator.
  [[nodiscard]] std::uint32_t node_of(std::uint32_t op) const {
    return node_indices.empty() ? op : node_indices[op];
  }
};

/// What planning assumes unless it is told otherwise.
struct PlanningDefaults {
  /// What CUDA's own allocator gives.
  Bytes alignment = 256;
  Aliasing aliasing = Aliasing::all;
  InputPolicy input_policy = InputPolicy::keep;
};

struct detail::GraphData {
  std::string name;
  std::string source;
  Dims dims;
  std::vector<Tensor> tensors;
  std::vector<Operator> operators;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
  std::vector<Body> bodies;
  std::string state_owner;
  PlanningDefaults defaults;
  LoadRecord loaded_with;
  Origin origin;
  DimDomain domain;
  /// For each tensor up to the last that varies, an expression for its size, or nothing.
  std::vector<std::string> sizes;
  std::vector<Tie> ties;
  /// Of the costs that its operators have.
  CostBasis cost_basis = CostBasis::given;
  /// Only while it is being planned: the state that stands for homes, which has no owner.
  std::set<std::string> homes;

  /// Of the last tensor that was added.
  void set_size(std::string expression);

  [[nodiscard]] static const GraphData& of(const Graph& graph);
  /// Throws `Error` for the first broken rule, and then changes nothing.
  [[nodiscard]] Graph into_graph() &&;
};

/// Throws `Error` for the first rule of the graph format that is broken. Cycles among operators
/// are left to the analysis, which has their dependencies. Linear time.
void check_rules(const detail::GraphData& graph);

// Parts of `check_rules`, once the rest has passed.
void check_tie_rules(const detail::GraphData& graph);
void check_sharing_rules(const detail::GraphData& graph);

/// Throws `Error` for the first body that is not as `Body` says. The graph has passed
/// `check_rules`.
void check_body_rules(const Graph& graph);

/// By name, for the tensors of the graph and of its bodies whose sizes vary.
[[nodiscard]] std::unordered_map<std::string_view, std::string_view> size_expressions(
    const Graph& graph);

[[nodiscard]] inline bool is_optional_view(const Tensor& tensor) {
  return tensor.view_of && tensor.is_view_optional;
}

[[nodiscard]] inline bool has_slices_or_overlaps(const Operator& op) {
  return !op.slices.empty() || !op.overlaps.empty();
}
[[nodiscard]] bool has_slices_or_overlaps(const Graph& graph);

[[nodiscard]] inline bool names_memories(const Graph& graph) {
  return std::ranges::any_of(graph.tensors(),
                             [](const Tensor& tensor) { return !tensor.memories.empty(); });
}

/// The slice's output, and then its input.
[[nodiscard]] inline std::pair<TensorId, TensorId> ends_of(const Slice& slice, const Operator& op) {
  const bool is_join = std::ranges::find(op.outputs, slice.whole) != op.outputs.end();
  return is_join ? std::pair(slice.whole, slice.part) : std::pair(slice.part, slice.whole);
}

/// Whether a plan may take the graph's slices and overlaps. Those that load options derived for a
/// model hold whatever the aliasing.
[[nodiscard]] bool may_slice_and_overlap(const Graph& graph, Aliasing aliasing);

/// The name under which an operator's workspace is planned.
[[nodiscard]] inline std::string workspace_name(const Operator& op) {
  return op.name + ":workspace";
}

/// The name under which the place of a tied input and its outputs is planned.
[[nodiscard]] inline std::string home_name(const std::string& input) { return input + " (home)"; }

[[nodiscard]] inline const Origin& origin_of(const Graph& graph) {
  return detail::GraphData::of(graph).origin;
}

}  // namespace memplan
