#include "import/tflite/walker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "import/sharing.hpp"
#include "import/tflite/access_patterns.hpp"
#include "import/tflite/aliases.hpp"
#include "import/tflite/bodies.hpp"
#include "import/tflite/builtins.hpp"
#include "import/tflite/evaluator.hpp"

namespace memplan::tflite {
namespace {

std::size_t checked_subgraph(const Walker& outer, std::int32_t subgraph) {
  if (subgraph < 0 || subgraph >= std::ssize(outer.context().model.subgraphs)) {
    throw Damage(fmt::format("there is no subgraph {}", subgraph));
  }
  return static_cast<std::size_t>(subgraph);
}

}  // namespace

Walker::Walker(Context& context, std::size_t subgraph, std::string graph_name)
    : context_(context),
      number_(subgraph),
      subgraph_(context.model.subgraphs[number_]),
      builder_(std::move(graph_name), context.source, subgraph_.operators.size(), context.options),
      ids_(subgraph_.tensors.size()) {}

Walker::Walker(Walker& outer, std::int32_t subgraph, std::string prefix)
    : context_(outer.context_),
      outer_(&outer),
      depth_(outer.depth_ + 1),
      number_(checked_subgraph(outer, subgraph)),
      subgraph_(context_.model.subgraphs[number_]),
      prefix_(std::move(prefix)),
      builder_({}, context_.source, subgraph_.operators.size(), context_.options),
      ids_(subgraph_.tensors.size()) {
  if (depth_ > max_body_depth) {
    fail_at({context_.source}, fmt::format("subgraphs nest deeper than the limit of {}; check "
                                           "whether subgraph {} calls itself",
                                           max_body_depth, subgraph));
  }
  charge(work_per_body +
         (work_per_item * (ids_.size() + subgraph_.inputs.size() + subgraph_.outputs.size())));
}

const Tensor& Walker::record(std::int32_t tensor) const {
  return record_of(context_.model, number_, tensor);
}

std::string Walker::name_of(std::int32_t tensor) const {
  const Tensor& named = record(tensor);
  charge(prefix_.size() + named.name.size());
  // All calls of a subgraph share its variables.
  const bool is_shared = named.is_variable && number_ != 0;
  return fmt::format("{}{}:{}", is_shared ? fmt::format("subgraph{}/", number_) : prefix_, tensor,
                     named.name);
}

shapes::Value Walker::recorded_value(std::int32_t tensor) const {
  const Tensor& recorded = record(tensor);
  try {
    return {.dtype = recorded.dtype, .shape = recorded_shape(recorded), .depends_on_data = true};
  } catch (const Error& error) {
    throw Damage(fmt::format("tensor {}: {}", quote(name_of(tensor)), error.what()));
  }
}

void Walker::define_input(std::int32_t tensor, shapes::Value value) {
  if (record(tensor).is_variable || slot(tensor)) return;
  slot(tensor) = builder_.add_input({name_of(tensor), std::move(value)});
}

void Walker::define_outer(std::int32_t tensor, ValueId outer) {
  const GraphAssembler& holder = outer_->builder_;
  slot(tensor) = builder_.add_outer({name_of(tensor), holder[outer].value}, holder.varies(outer));
}

std::vector<shapes::Value> Walker::walk() {
  for (std::uint32_t i = 0; i < subgraph_.operators.size(); ++i) {
    add_operator(subgraph_.operators[i], i);
  }
  std::vector<shapes::Value> outputs;
  for (const std::int32_t output : subgraph_.outputs) {
    builder_.add_output(id_of(output));
    outputs.push_back(builder_[id_of(output)].value);
  }
  return outputs;
}

void Walker::charge(std::size_t work) const {
  context_.work += work;
  if (context_.work <= max_tflite_work) return;
  fail_at({context_.source},
          fmt::format("with each call of a subgraph written out, the model passes the limit of "
                      "about {} tensors and uses of them; plan a smaller part of it",
                      max_tflite_work / work_per_item));
}

std::optional<ValueId>& Walker::slot(std::int32_t tensor) {
  return ids_[static_cast<std::size_t>(&record(tensor) - subgraph_.tensors.data())];
}

ValueId Walker::id_of(std::int32_t tensor) {
  std::optional<ValueId>& id = slot(tensor);
  if (id) return *id;
  const Tensor& recorded = record(tensor);
  NamedValue named{name_of(tensor), recorded_value(tensor)};
  if (recorded.is_variable) return id.emplace(variable(named));

  const bool is_empty = std::ranges::find(recorded.shape, 0) != recorded.shape.end();
  if (!recorded.is_constant && !is_empty && context_.first_without_data.empty()) {
    context_.first_without_data = named.name;
  }
  named.value.depends_on_data = false;
  read_cells(recorded.data, named.value);
  return id.emplace(builder_.add_constant(std::move(named)));
}

/// A variable outlives a body's workspace, so the outermost subgraph holds those of all.
ValueId Walker::variable(const NamedValue& named) {
  charge(work_per_item + named.name.size());
  const auto [known, is_new] = variables_.try_emplace(named.name);
  if (!is_new) return known->second;
  if (outer_ == nullptr) {
    known->second = builder_.add_state(named);
  } else {
    outer_updates_.push_back(outer_->variable(named));
    known->second = builder_.add_outer(named, true);
  }
  return known->second;
}

void Walker::add_operator(const Operator& op, std::uint32_t index) {
  const std::string type = type_of(op);
  ModelNode node{.index = index,
                 .name = fmt::format("{}{}#{}", prefix_, type, index),
                 .type = type,
                 .is_stateful = has_hidden_state(op)};
  charge(node.name.size() + work_per_item * (1 + op.inputs.size() + op.outputs.size()));

  Operands in{op};
  const Results results(context_.model, in, add_inputs(in, node), context_.has_open_inputs);
  std::vector<Branch> branches = walk_bodies(*this, op, node);

  std::vector<std::int32_t> written;
  std::vector<std::string> direct_names(op.outputs.size());
  for (std::size_t i = 0; i < op.outputs.size(); ++i) {
    const std::int32_t tensor = op.outputs[i];
    if (tensor == omitted) continue;
    if (record(tensor).is_variable) {
      node.updates.push_back(id_of(tensor));
      continue;
    }
    NamedValue output{name_of(tensor)};
    output.value = makes_results(op) ? common_result(branches, i, record(tensor).dtype)
                                     : result_of(results, op, i, node.name);
    if (context_.overrides.apply_to_result(output.name, output.value, {})) {
      check_override(output, context_.source);
    } else if (output.value.has_size()) {
      direct_names[i] = output.name;
    }
    node.outputs.push_back(std::move(output));
    written.push_back(tensor);
  }

  if (in.find(0) != nullptr && !written.empty() && written.front() == op.outputs.front()) {
    node.onnx_type = onnx_equivalent(op);
    node.is_view = is_view(in, record(op.inputs.front()), record(written.front()));
    node.is_view_at_any_size = is_view_at_any_size(op);
  }
  if (asks_for_sharing(context_.options)) {
    node.pattern = access_pattern_of(in, subgraph_.tensors);
    node.has_channels_last = true;
    node.leading_arguments = leading_arguments_of(op);
  }
  finish_bodies(branches, direct_names, node);
  // Within a body, its variables are hidden too: they are no tensors of its own graph.
  node.is_stateful = node.is_stateful || (outer_ != nullptr && !node.updates.empty());
  node.has_hidden_state = node.is_stateful;

  define_written(written, builder_.add_node(std::move(node)), index);
}

void Walker::define_written(const std::vector<std::int32_t>& written, ValueId first,
                            std::uint32_t op_index) {
  std::size_t id = index_of(first);
  for (const std::int32_t tensor : written) {
    if (slot(tensor) || record(tensor).is_constant) {
      throw Damage(
          fmt::format("operator {} writes {}, which is a constant, an input, or already "
                      "read or written",
                      op_index, quote(name_of(tensor))));
    }
    slot(tensor) = id_at<ValueId>(id++);
  }
}

Drift Walker::add_inputs(Operands& in, ModelNode& node) {
  Drift drift = Drift::none;
  for (const std::int32_t tensor : in.op.inputs) {
    if (tensor == omitted) {
      in.inputs.push_back(nullptr);
      continue;
    }
    const ValueId id = id_of(tensor);
    in.inputs.push_back(&builder_[id].value);
    node.inputs.push_back(id);
    // Converters do not fill in `mutating_variable_inputs` reliably, so any reader may write.
    if (record(tensor).is_variable) node.updates.push_back(id);
    const shapes::Value& value = builder_[id].value;
    if (!nearly_agrees(value, record(tensor))) {
      drift = std::max(drift, drift_of(value, record(tensor)));
    }
  }
  return drift;
}

shapes::Value Walker::result_of(const Results& results, const Operator& op, std::size_t output,
                                std::string_view op_name) {
  const std::int32_t tensor = op.outputs[output];
  try {
    Result result = results.of(output, record(tensor));
    if (context_.options.dynamic == DynamicPolicy::bound) results.bound(output, result.value);
    if (result.is_revised) builder_.mark_revised();
    if (result.is_stale && context_.first_stale.empty()) context_.first_stale = name_of(tensor);
    return std::move(result.value);
  } catch (const Error& error) {
    const std::string name = name_of(tensor);
    const Int32s recorded = record(tensor).shape;
    const auto rank = recorded.empty() ? std::nullopt : std::optional(recorded.size());
    return {
        .dtype = record(tensor).dtype,
        .fault = std::make_shared<const std::string>(fmt::format(
            "operator {} cannot size {}: {}; check the inputs' shapes, convert the model "
            "with fixed ones, or give {}",
            quote(op_name), quote(name), error.what(), shape_option(name, open_extents(rank))))};
  }
}

void check_override(const NamedValue& given, std::string_view source) {
  try {
    if (given.value.shape) check_shape(*given.value.shape);
  } catch (const Error& error) {
    fail_at({source}, fmt::format("{} for {}: {}; correct it", mention(OptionId::shapes),
                                  quote(given.name), error.what()));
  }
}

}  // namespace memplan::tflite
