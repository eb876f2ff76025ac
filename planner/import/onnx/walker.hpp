#pragma once

#include <string>
#include <unordered_set>

#include "base/name_index.hpp"
#include "import/graph_assembler.hpp"
#include "import/onnx/context.hpp"
#include "import/onnx/shape_reconciler.hpp"

namespace memplan::onnx {

/// Goes through one graph's nodes, works out every shape, and feeds a `GraphAssembler`.
class Walker {
 public:
  Walker(Context& context, const Graph& graph, Frame frame, std::string graph_name = {});

  // Before `walk`, the graph's inputs and what it captures are defined.
  void define_input(std::string_view name, shapes::Value value);
  /// `name` stands here for the tensor `outer_name` of another walker.
  void define_outer(std::string_view name, const Walker& outer, std::string_view outer_name);

  /// Returns the graph's outputs. Throws `CannotRun` if a node cannot take its inputs.
  std::vector<shapes::Value> walk();

  [[nodiscard]] GraphAssembler& builder() { return builder_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// An input of the node that is being added, or null if it is omitted.
  [[nodiscard]] const shapes::Value* operand(std::size_t index) const;
  /// The name that a tensor or node of this graph has in the plan.
  [[nodiscard]] std::string qualified(std::string_view name) const;

 private:
  [[nodiscard]] bool is_omitted(std::string_view name) const;
  [[nodiscard]] ValueId id_of(std::string_view name) const;
  void define(std::string_view name, ValueId id);
  /// Fills `operands_`. Returns the first name that is not defined yet, if there is one.
  [[nodiscard]] std::string_view find_operands(const Node& node);
  [[nodiscard]] std::vector<std::string> name_nodes() const;
  void add_nodes();
  void add_node(const Node& node, std::uint32_t index, std::string name);
  ValueId add_to_builder(ModelNode&& node, const NodeResult& result);

  Context& context_;
  const Graph& graph_;
  Frame frame_;
  GraphAssembler builder_;
  ShapeReconciler reconciler_;
  NameIndex ids_;
  /// The inputs and then the captures of the node that is being added.
  std::vector<std::optional<ValueId>> operands_;
  /// The optional inputs of a function that its caller leaves out.
  std::unordered_set<std::string_view> omitted_;
  std::unordered_set<std::string> sibling_names_;
};

}  // namespace memplan::onnx
