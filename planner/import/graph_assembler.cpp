#include "import/graph_assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/messages.hpp"
#include "import/in_place_ops.hpp"
#include "import/shape_overrides.hpp"
#include "import/shapes/unknowns.hpp"
#include "import/sharing.hpp"
#include "import/tie_patterns.hpp"
#include "model/graph_edits.hpp"

namespace memplan {
namespace {

bool are_twins(const shapes::Value& a, const shapes::Value& b) {
  if (!a.shape || !b.shape || shapes::bits_of(a.dtype) != shapes::bits_of(b.dtype)) return false;
  const SymInt left = shapes::element_count(*a.shape);
  const SymInt right = shapes::element_count(*b.shape);
  // A worst case is one number for a whole region. Comparing it with a size that varies would make
  // a region of every value.
  if ((a.is_bound || b.is_bound) && left.is_constant() != right.is_constant()) return false;
  return are_always_equal(left, right);
}

void name_extents(const shapes::Shape& extents, TensorShape& shape) {
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (!extents[axis].is_constant()) shape.named_extents[axis] = formula_text(extents[axis]);
  }
}

/// An operand's position in the file's own list, from that among the operands which are there.
std::size_t own_position(std::size_t position, std::span<const std::size_t> omitted) {
  for (const std::size_t gap : omitted) position += gap <= position ? 1 : 0;
  return position;
}

/// Whether the new cache has every element of the old one in the same place.
bool fits(CacheUpdate update, const shapes::Value& before, const shapes::Value& after) {
  if (update == CacheUpdate::none || !before.shape || !after.shape || before.is_bound ||
      after.is_bound || before.dtype != after.dtype ||
      before.shape->size() != after.shape->size()) {
    return false;
  }
  const shapes::Shape& old = *before.shape;
  const auto [grown, other] = std::ranges::mismatch(old, *after.shape, are_always_equal);
  if (grown == old.end()) return true;
  const auto is_one = [](SymInt extent) { return are_always_equal(extent, 1); };
  return update == CacheUpdate::append && std::all_of(old.begin(), grown, is_one) &&
         std::equal(grown + 1, old.end(), other + 1, are_always_equal);
}

/// Whether ONNX Runtime would still read this input after it had written over it.
bool is_read_too_late(const ModelNode& node, ValueId input, shapes::Dtype dtype) {
  if (!node.onnx_opset) return false;
  const std::size_t in_time = operands_read_in_time(node.onnx_type, *node.onnx_opset, dtype);
  const auto later = std::span(node.inputs).subspan(std::min(in_time, node.inputs.size()));
  return std::ranges::find(later, input) != later.end();
}

/// A loop copies its results over its inputs one by one, so no result may be a view of an input.
void separate_results_from_inputs(detail::GraphData& body) {
  // A view comes after its base.
  std::vector<bool> lies_in_input(body.tensors.size());
  for (const TensorId id : body.inputs) lies_in_input[index_of(id)] = true;
  for (std::size_t i = 0; i < body.tensors.size(); ++i) {
    if (const auto base = body.tensors[i].view_of) {
      lies_in_input[i] = lies_in_input[index_of(*base)];
    }
  }
  for (const TensorId id : body.outputs) {
    if (lies_in_input[index_of(id)]) body.tensors[index_of(id)].view_of.reset();
  }
}

}  // namespace

GraphAssembler::GraphAssembler(std::string name, std::string source, std::size_t node_count,
                               const LoadOptions& options)
    : options_(options),
      // Nobody has said which of the executor's kernels can run in place.
      graph_{.name = std::move(name),
             .source = std::move(source),
             .defaults = {.aliasing = Aliasing::views},
             .origin = {.node_count = static_cast<std::uint32_t>(node_count)}} {
  graph_.state_owner = graph_.source;
  // Growing these would move every element, several times over.
  graph_.operators.reserve(node_count);
  graph_.tensors.reserve(node_count + (node_count / 4));
  graph_.origin.shapes.reserve(graph_.tensors.capacity());
}

ValueId GraphAssembler::add_input(NamedValue input) {
  add_if_root(input);
  const ValueId id = add_varying(std::move(input), TensorKind::transient);
  if (const auto tensor = entry(id).tensor) graph_.inputs.push_back(*tensor);
  return id;
}

ValueId GraphAssembler::add_state(NamedValue state) {
  add_if_root(state);
  return add_varying(std::move(state), TensorKind::state);
}

ValueId GraphAssembler::add_constant(NamedValue constant) {
  return add_entry({std::move(constant)});
}

ValueId GraphAssembler::add_outer(NamedValue outer, bool varies) {
  return add_entry({.named = std::move(outer), .varies = varies, .is_outer = true});
}

ValueId GraphAssembler::add_node(ModelNode node) {
  const auto first_output = id_at<ValueId>(entries_.size());
  has_stateful_node_ = has_stateful_node_ || node.is_stateful;
  const bool is_constant =
      !node.is_stateful && node.updates.empty() &&
      std::ranges::none_of(node.inputs, [&](ValueId id) { return varies(id); });
  if (is_constant) {
    for (NamedValue& output : node.outputs) add_constant(std::move(output));
    return first_output;
  }

  note_unsized_operands(node);

  const auto id = id_at<OperatorId>(graph_.operators.size());
  Operator op{.name = std::move(node.name), .type = std::string(node.type)};
  if (!node.module.empty()) op.module = node.module;
  op.inputs.reserve(node.inputs.size());
  for (const ValueId input : node.inputs) {
    if (const auto tensor = tensor_of(input)) {
      op.inputs.push_back(*tensor);
    } else if (const auto writer = entry(input).writer) {
      op.after.push_back(*writer);
    }
  }
  if (node.has_hidden_state) {
    if (const auto last = std::exchange(last_with_hidden_state_, id)) op.after.push_back(*last);
  }
  for (const ValueId state : node.updates) {
    if (const auto tensor = tensor_of(state)) op.updates.push_back(*tensor);
  }
  for (NamedValue& output : node.outputs) {
    Entry& added = entries_[index_of(add_varying(std::move(output), TensorKind::transient))];
    added.writer = id;
    if (added.tensor) op.outputs.push_back(*added.tensor);
  }
  const bool uses_dynamic =
      op.inputs.size() < node.inputs.size() || op.outputs.size() < node.outputs.size();
  if (node.is_stateful || node.is_unknown || uses_dynamic) graph_.origin.unrepeatable.insert(id);
  if (!node.outputs.empty()) add_aliases(node, entry(first_output), op);
  if (!options_.ties.empty()) add_cache_updates(node, first_output, op);
  if (asks_for_sharing(options_)) add_sharing(node, first_output, op);

  adopt_bodies(std::move(node.bodies), id);
  graph_.operators.push_back(std::move(op));
  graph_.origin.node_indices.push_back(node.index);
  return first_output;
}

void GraphAssembler::note_unsized_operands(const ModelNode& node) {
  bool reads_dynamic = false;
  for (const ValueId input : node.inputs) {
    const shapes::Value& value = entry(input).named.value;
    // The first release took a bound for the shape.
    if (value.is_bound) mark_revised();
    reads_dynamic = reads_dynamic || (!value.shape && varies(input));
  }
  const auto has_roots = [](const Body& body) { return !origin_of(body.graph).roots.empty(); };
  if (reads_dynamic || std::ranges::any_of(node.bodies, has_roots)) return;
  for (const NamedValue& output : node.outputs) add_if_root(output);
}

void GraphAssembler::add_output(ValueId id) {
  outputs_.push_back(id);
  if (const auto tensor = tensor_of(id)) {
    graph_.outputs.push_back(*tensor);
  } else {
    graph_.origin.dynamic_outputs.push_back(entry(id).named.name);
  }
}

detail::GraphData GraphAssembler::finish(Dims dims) {
  graph_.dims = std::move(dims);
  return std::move(graph_);
}

Body GraphAssembler::finish_body(const std::vector<std::string>& outer_names) {
  detail::GraphData graph = finish();
  std::vector<Body::DirectOutput> direct;
  std::vector<TensorId> leaving;
  for (std::size_t i = 0; i < std::min(outputs_.size(), outer_names.size()); ++i) {
    Entry& result = entries_[index_of(outputs_[i])];
    if (outer_names[i].empty() || !result.tensor || !result.writer) continue;
    Tensor& tensor = graph.tensors[index_of(*result.tensor)];
    // The enclosing graph counts these bytes.
    direct.push_back({tensor.name, std::exchange(tensor.bytes, 0), outer_names[i]});
    leaving.push_back(*result.tensor);
    result.writer.reset();  // A result that is returned twice is copied the second time.
  }
  make_external(graph, leaving);
  drop_slices_and_overlaps(graph);
  separate_results_from_inputs(graph);
  return {.graph = std::move(graph).into_graph(), .direct_outputs = std::move(direct)};
}

ValueId GraphAssembler::add_entry(Entry&& entry) {
  entries_.push_back(std::move(entry));
  return id_at<ValueId>(entries_.size() - 1);
}

ValueId GraphAssembler::add_varying(NamedValue&& named, TensorKind kind) {
  if (named.value.fault)
    fail_at({graph_.source}, *named.value.fault, Code::missing_size, {named.name});
  Entry added{.named = std::move(named), .varies = true};
  if (added.named.value.has_size()) {
    added.tensor = add_tensor(added, kind);
    // The first release's options must still give a plan that its readers can open.
    const bool may_mark = options_.dynamic != DynamicPolicy::list ||
                          !options_.domain.ranges.empty() || !options_.ties.empty();
    if (added.named.value.is_bound && may_mark) graph_.origin.bounded.insert(added.named.name);
  } else {
    graph_.origin.dynamic.push_back(added.named.name);
  }
  return add_entry(std::move(added));
}

void GraphAssembler::add_if_root(const NamedValue& named) {
  const shapes::Value& value = named.value;
  if (value.has_size()) return;
  std::string shape = open_extents(value.known_rank());
  if (shapes::bits_of(value.dtype) == 0 && !shape.ends_with(":TYPE")) shape += ":TYPE";
  graph_.origin.roots.push_back(named.name + '=' + shape);
}

TensorId GraphAssembler::add_tensor(const Entry& entry, TensorKind kind) {
  const shapes::Value& value = entry.named.value;
  Tensor tensor{.name = entry.named.name, .kind = kind};
  TensorShape shape;
  SymInt bytes;
  if (value.shape && value.has_size()) {
    shape = {shapes::hints_of(*value.shape), std::string(shapes::name_of(value.dtype))};
    try {
      bytes = shapes::dense_size(*value.shape, shapes::bits_of(value.dtype));
    } catch (const Error& error) {
      fail_at({graph_.source}, fmt::format("tensor {}: {}", quote(tensor.name), error.what()));
    }
  }
  if (value.shape && !bytes.is_constant() && !value.is_bound) name_extents(*value.shape, shape);
  tensor.bytes = static_cast<Bytes>(bytes.hint());
  graph_.tensors.push_back(std::move(tensor));
  graph_.set_size(formula_text(bytes));
  graph_.origin.shapes.push_back(std::move(shape));
  return id_at<TensorId>(graph_.tensors.size() - 1);
}

std::optional<TensorId> GraphAssembler::tensor_of(ValueId id) {
  Entry& used = entries_[index_of(id)];
  if (!used.tensor && !used.varies && !used.is_outer) {
    used.tensor = add_tensor(used, TensorKind::external);
  }
  return used.tensor;
}

void GraphAssembler::add_aliases(const ModelNode& node, const Entry& output, Operator& op) {
  const Overwrites overwrites = overwrites_of(node.type, node.onnx_type, options_.in_place_ops);
  const bool may_alias = node.is_view || overwrites != Overwrites::nothing;
  // A body may write its result before it has finished reading.
  if (!may_alias || !output.tensor || !node.bodies.empty()) return;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (i > 0 && overwrites != Overwrites::any_input) return;
    const Entry& input = entry(node.inputs[i]);
    if (!input.varies || !input.tensor || !are_twins(input.named.value, output.named.value)) {
      continue;
    }
    const bool is_bounded = input.named.value.is_bound || output.named.value.is_bound;
    if (i == 0 && node.is_view) add_view(node, input, output);
    if (overwrites == Overwrites::nothing) continue;
    // Only an element-wise operator has read an element, in every role, before it writes it. A
    // second read through a view has another name, which the analysis finds alive.
    const bool is_read_twice = overwrites == Overwrites::first_input &&
                               std::ranges::count(node.inputs, node.inputs[i]) > 1;
    const bool fails_in_runtime =
        is_left_to_default(node.type, node.onnx_type, options_.in_place_ops) &&
        is_read_too_late(node, node.inputs[i], output.named.value.dtype);
    if (fails_in_runtime) graph_.origin.withheld_types.emplace(node.type);
    if (is_read_twice || fails_in_runtime ||
        (is_bounded && !have_identical_extents(input.named.value, output.named.value) &&
         !fills_output_at_any_size(node, node.inputs[i]))) {
      mark_revised();
    } else {
      op.in_place.push_back({*output.tensor, *input.tensor});
    }
  }
}

void GraphAssembler::add_cache_updates(const ModelNode& node, ValueId first_output, Operator& op) {
  if (!node.bodies.empty()) return;
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    const Entry& output = entries_[index_of(first_output) + i];
    for (std::size_t k = 0; k < node.inputs.size(); ++k) {
      const Entry& input = entry(node.inputs[k]);
      if (!output.tensor || !input.tensor || std::ranges::count(node.inputs, node.inputs[k]) > 1 ||
          !is_tied_by(options_.ties, output.named.name, input.named.name)) {
        continue;
      }
      const CacheUpdate update =
          cache_update_of(node.type, node.onnx_type, own_position(i, node.omitted_outputs),
                          own_position(k, node.omitted_inputs), options_.in_place_ops);
      const auto is_this = [&](InPlace pair) {
        return pair.output == output.tensor && pair.input == input.tensor;
      };
      if (fits(update, input.named.value, output.named.value) &&
          std::ranges::none_of(op.in_place, is_this)) {
        op.in_place.push_back({*output.tensor, *input.tensor});
      }
    }
  }
}

void GraphAssembler::add_sharing(const ModelNode& node, ValueId first_output, Operator& op) const {
  KernelUse use{.pattern = node.pattern, .has_channels_last = node.has_channels_last};
  if (!node.bodies.empty() || !node.omitted_outputs.empty() || !node.updates.empty())
    use.pattern.holds = false;
  const auto operand_of = [](const Entry& used) {
    return SizedOperand{&used.named.value, used.varies ? used.tensor : std::nullopt};
  };
  for (std::size_t i = node.leading_arguments; i < node.inputs.size(); ++i)
    use.inputs.push_back(operand_of(entry(node.inputs[i])));
  for (std::size_t i = 0; i < node.outputs.size(); ++i)
    use.outputs.push_back(operand_of(entries_[index_of(first_output) + i]));
  add_slices_and_overlaps(use, options_, graph_.source, op);
}

void GraphAssembler::add_view(const ModelNode& node, const Entry& input, const Entry& output) {
  if (!input.tensor || !output.tensor) return;
  // A view of state would change under its readers when the state does.
  if (graph_.tensors[index_of(*input.tensor)].kind == TensorKind::state) return;
  const bool is_bounded = input.named.value.is_bound || output.named.value.is_bound;
  if (is_bounded && !node.is_view_at_any_size) {
    mark_revised();
  } else {
    Tensor& view = graph_.tensors[index_of(*output.tensor)];
    view.view_of = input.tensor;
    view.is_view_optional = true;
  }
}

/// Whether an input that is as large as the output at their bounds is so below them too.
bool GraphAssembler::fills_output_at_any_size(const ModelNode& node, ValueId input) const {
  // Nothing is known of a type that only the user lists.
  const Overwrites overwrites = overwrites_of(node.type, node.onnx_type, std::nullopt);
  if (overwrites == Overwrites::nothing) return false;
  if (overwrites == Overwrites::first_input || !entry(input).named.value.is_bound) return true;
  // An extent that turns out to be 1 may be stretched to another operand's.
  return std::ranges::all_of(node.inputs, [&](ValueId other) {
    const std::optional<shapes::Shape>& shape = entry(other).named.value.shape;
    return other == input || (shape && shapes::element_count(*shape) <= 1);
  });
}

void GraphAssembler::adopt_bodies(std::vector<Body> bodies, OperatorId op) {
  for (Body& body : bodies) {
    body.op = op;
    Origin& own = graph_.origin;
    const Origin& inner = origin_of(body.graph);
    own.dynamic.insert(own.dynamic.end(), inner.dynamic.begin(), inner.dynamic.end());
    own.roots.insert(own.roots.end(), inner.roots.begin(), inner.roots.end());
    own.bounded.insert(inner.bounded.begin(), inner.bounded.end());
    own.withheld_types.insert(inner.withheld_types.begin(), inner.withheld_types.end());
    if (inner.is_revised) mark_revised();
    graph_.bodies.push_back(std::move(body));
  }
}

}  // namespace memplan
