#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arithmetic.hpp"
#include "import/shapes/access_pattern.hpp"
#include "import/shapes/value.hpp"
#include "memplan/planner.hpp"
#include "model/graph_data.hpp"

namespace memplan {

enum class ValueId : std::uint32_t {};

/// One of a model's tensors. It is dynamic unless its value `has_size()`.
struct NamedValue {
  std::string name;
  shapes::Value value;
};

struct ModelNode {
  /// In the file's own list.
  std::uint32_t index = 0;
  /// Unique in the model.
  std::string name;
  std::string_view type;
  /// The ONNX operator whose in-place rule it follows, if any.
  std::string_view onnx_type;
  /// The version of its domain, if the model is an ONNX one.
  std::optional<std::int64_t> onnx_opset;
  /// Without those that are omitted.
  std::vector<ValueId> inputs;
  std::vector<NamedValue> outputs;
  /// Where the omitted inputs and outputs stand in the file's own lists, in rising order.
  std::vector<std::size_t> omitted_inputs;
  std::vector<std::size_t> omitted_outputs;
  /// The state that it modifies.
  std::vector<ValueId> updates;
  /// Its first output has the very bytes of its first input.
  bool is_view = false;
  /// That holds at every size, so even where a shape is only a bound.
  bool is_view_at_any_size = false;
  /// It is random or has state of its own, so is never constant.
  bool is_stateful = false;
  /// It uses state that no tensor shows, so it runs after the earlier nodes that do.
  bool has_hidden_state = false;
  /// No rule knows its type, so it may not give the same results twice.
  bool is_unknown = false;
  /// Their `op` is filled in by the builder.
  std::vector<Body> bodies;
  /// Needed only if the options ask for slices or overlaps.
  shapes::AccessPattern pattern = {};
  bool has_channels_last = false;
  /// Those of `inputs` before the one that the pattern calls the first.
  std::size_t leading_arguments = 0;
  std::string_view module = {};
};

/// Turns any framework's nodes into a `Graph`, deciding the same way for all of them what is
/// planned and what may alias. Nodes are added in a runnable order.
///
/// A tensor is external when no path leads to it from an input, state or a stateful node. Nodes
/// that only make such constants are left out, and so are the constants that only they read.
class GraphAssembler {
 public:
  /// `node_count` is the length of the file's own list of nodes.
  GraphAssembler(std::string name, std::string source, std::size_t node_count,
                 const LoadOptions& options);

  ValueId add_input(NamedValue input);
  ValueId add_state(NamedValue state);
  ValueId add_constant(NamedValue constant);
  /// In a body: a tensor that the enclosing graph holds.
  ValueId add_outer(NamedValue outer, bool varies);

  /// Returns the first output; the others follow it. Throws the `fault` of one that would be
  /// planned.
  ValueId add_node(ModelNode node);
  void add_output(ValueId id);

  /// Says that the first release accepted this file too, but made another graph of it.
  void mark_revised() { graph_.origin.is_revised = true; }

  /// The reference lasts as long as the builder.
  [[nodiscard]] const NamedValue& operator[](ValueId id) const { return entry(id).named; }
  /// Whether it may differ between runs.
  [[nodiscard]] bool varies(ValueId id) const { return entry(id).varies; }
  [[nodiscard]] bool has_stateful_node() const { return has_stateful_node_; }

  /// Of the whole model. The builder is spent afterwards.
  [[nodiscard]] detail::GraphData finish(Dims dims = {});

  /// Of a body that runs once. `outer_names` has an entry for each `add_output`: the output of the
  /// enclosing operator that the result may be written straight into, or nothing.
  [[nodiscard]] Body finish_body(const std::vector<std::string>& outer_names = {});

 private:
  struct Entry {
    NamedValue named;
    bool varies = false;
    bool is_outer = false;
    /// A constant gets one when a planned node first reads it. A dynamic tensor has none.
    std::optional<TensorId> tensor;
    std::optional<OperatorId> writer;
  };

  [[nodiscard]] const Entry& entry(ValueId id) const { return entries_[index_of(id)]; }
  ValueId add_entry(Entry&& entry);
  ValueId add_varying(NamedValue&& named, TensorKind kind);
  /// For a tensor that follows from none that is dynamic.
  void add_if_root(const NamedValue& named);
  TensorId add_tensor(const Entry& entry, TensorKind kind);
  std::optional<TensorId> tensor_of(ValueId id);
  void note_unsized_operands(const ModelNode& node);
  void add_aliases(const ModelNode& node, const Entry& output, Operator& op);
  /// Permits a tied output to be written over its input, where its operator updates a cache.
  void add_cache_updates(const ModelNode& node, ValueId first_output, Operator& op);
  void add_sharing(const ModelNode& node, ValueId first_output, Operator& op) const;
  void add_view(const ModelNode& node, const Entry& input, const Entry& output);
  [[nodiscard]] bool fills_output_at_any_size(const ModelNode& node, ValueId input) const;
  void adopt_bodies(std::vector<Body> bodies, OperatorId op);

  const LoadOptions& options_;
  std::deque<Entry> entries_;
  std::vector<ValueId> outputs_;
  detail::GraphData graph_;
  bool has_stateful_node_ = false;
  std::optional<OperatorId> last_with_hidden_state_;
};

}  // namespace memplan
