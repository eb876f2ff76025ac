#include "import/onnx/walker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <unordered_map>

#include "base/messages.hpp"
#include "import/onnx/node_inference.hpp"
#include "import/onnx/opsets.hpp"
#include "import/sharing.hpp"

namespace memplan::onnx {
namespace {

std::string numbered_name(const Node& node, std::size_t index) {
  return fmt::format("{}#{}", node.type, index);
}

shapes::AccessPattern pattern_of(const Node& node, const NodeResult& result) {
  const auto transposes_input = [](const shapes::Attribute& attribute) {
    return attribute.name == "transA" && !attribute.ints.empty() && attribute.ints.front() != 0;
  };
  return result.slice.value_or(
      shapes::AccessPattern{access_kind_of(node.type, node.type),
                            std::ranges::none_of(node.attributes, transposes_input)});
}

}  // namespace

Walker::Walker(Context& context, const Graph& graph, Frame frame, std::string graph_name)
    : context_(context),
      graph_(graph),
      frame_(std::move(frame)),
      builder_(std::move(graph_name), context.source, graph.nodes.size(), context.options),
      reconciler_(context, graph),
      ids_(graph.nodes.size() + graph.initializers.size()) {
  if (const Graph* sibling = frame_.sibling) {
    for (std::size_t i = 0; i < sibling->nodes.size(); ++i) {
      const Node& node = sibling->nodes[i];
      sibling_names_.emplace(node.name);
      sibling_names_.insert(numbered_name(node, i));
      for (const std::string_view output : node.outputs) sibling_names_.emplace(output);
    }
  }
  for (const Initializer& constant : graph.initializers) {
    define(constant.name, builder_.add_constant({qualified(constant.name), constant.value}));
  }
}

void Walker::define_input(std::string_view name, shapes::Value value) {
  NamedValue input{qualified(name), std::move(value)};
  if (frame_.depth > 0) context_.overrides.apply_to_result(input.name, input.value, {});
  context_.bounds->name_extents(input.value);
  define(name, builder_.add_input(std::move(input)));
}

void Walker::define_outer(std::string_view name, const Walker& outer, std::string_view outer_name) {
  if (outer.is_omitted(outer_name)) {
    omitted_.insert(name);
    return;
  }
  const ValueId id = outer.id_of(outer_name);
  define(name, builder_.add_outer(outer.builder_[id], outer.builder_.varies(id)));
}

std::vector<shapes::Value> Walker::walk() {
  add_nodes();
  std::vector<shapes::Value> outputs;
  for (const Declaration& output : graph_.outputs) {
    builder_.add_output(id_of(output.name));
    outputs.push_back(builder_[id_of(output.name)].value);
  }
  return outputs;
}

void Walker::add_nodes() {
  std::vector<std::string> names = name_nodes();
  // Some tools leave the nodes out of order. Such a node waits for the tensor that it lacks.
  std::unordered_multimap<std::string_view, std::uint32_t> waiting;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> woken;
  for (std::uint32_t next = 0; next < graph_.nodes.size() || !woken.empty();) {
    const std::uint32_t index = woken.empty() ? next++ : woken.top();
    if (!woken.empty()) woken.pop();
    const Node& node = graph_.nodes[index];
    if (const std::string_view lacking = find_operands(node); !lacking.empty()) {
      waiting.emplace(lacking, index);
      continue;
    }
    add_node(node, index, std::move(names[index]));
    if (waiting.empty()) continue;
    for (const std::string_view output : node.outputs) {
      const auto [first, last] = waiting.equal_range(output);
      for (auto each = first; each != last; ++each) woken.push(each->second);
      waiting.erase(first, last);
    }
  }
  if (!waiting.empty()) {
    const auto& [lacking, index] =
        *std::ranges::min_element(waiting, {}, [](const auto& each) { return each.second; });
    fail_at({context_.source},
            fmt::format("node {} reads {}, which no node writes before it; the model is corrupt or "
                        "has a cycle, so export it again",
                        quote(names[index]), quote(lacking)));
  }
}

const shapes::Value* Walker::operand(std::size_t index) const {
  const std::optional<ValueId> id = operands_.at(index);
  return id ? &builder_[*id].value : nullptr;
}

std::string Walker::qualified(std::string_view name) const {
  std::string own(name);
  if (frame_.prefix.empty()) return own;
  std::string inner = frame_.prefix + (sibling_names_.contains(own) ? "else/" : "") + own;
  while (context_.names_with_slash.contains(inner)) inner += '#';
  return inner;
}

bool Walker::is_omitted(std::string_view name) const {
  return name.empty() || (!omitted_.empty() && omitted_.contains(name));
}

ValueId Walker::id_of(std::string_view name) const {
  if (const auto id = ids_.find(name)) return id_at<ValueId>(*id);
  fail_at({context_.source},
          fmt::format("no node writes {}; the model is corrupt, so export it again",
                      quote(qualified(name))));
}

void Walker::define(std::string_view name, ValueId id) {
  if (!ids_.add(name, index_of(id))) return;
  fail_at({context_.source},
          fmt::format("{} is written twice; the model is corrupt, so export it again",
                      quote(qualified(name))));
}

std::string_view Walker::find_operands(const Node& node) {
  operands_.clear();
  for (const auto* names : {&node.inputs, &node.captures}) {
    for (const std::string_view name : *names) {
      std::optional<ValueId>& operand = operands_.emplace_back();
      if (is_omitted(name)) continue;
      const auto id = ids_.find(name);
      if (!id) return name;
      operand = id_at<ValueId>(*id);
    }
  }
  return {};
}

std::vector<std::string> Walker::name_nodes() const {
  const std::vector<Node>& nodes = graph_.nodes;
  NameIndex seen(nodes.size());
  std::vector<bool> is_repeated(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (const auto first = seen.add(nodes[i].name, i)) is_repeated[*first] = is_repeated[i] = true;
  }
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const bool keeps_name = !nodes[i].name.empty() && !is_repeated[i];
    names.push_back(keeps_name ? qualified(nodes[i].name) : qualified(numbered_name(nodes[i], i)));
  }
  return names;
}

void Walker::add_node(const Node& node, std::uint32_t index, std::string name) {
  const Site site{*this, node, name};
  NodeResult result = infer_node(site);
  reconciler_.settle(site, result);
  if (result.is_revised) builder_.mark_revised();

  ModelNode added{.index = index,
                  .type = node.type,
                  .is_view = result.is_view,
                  .is_view_at_any_size = true,
                  .is_stateful = result.is_stateful,
                  .is_unknown = result.failure == Failure::unknown_type,
                  .bodies = std::move(result.bodies),
                  .module = node.module};
  added.inputs.reserve(operands_.size());
  const bool is_standard = node.domain.empty() || node.domain == "com.microsoft";
  if (is_standard && added.bodies.empty() && !node.outputs.empty() && !node.outputs[0].empty()) {
    added.onnx_type = node.type;
    added.onnx_opset = opset_of(node, *frame_.opsets);
    if (asks_for_sharing(context_.options)) added.pattern = pattern_of(node, result);
  }
  for (const std::optional<ValueId> id : operands_) {
    if (id) {
      added.inputs.push_back(*id);
    } else {
      added.omitted_inputs.push_back(added.inputs.size() + added.omitted_inputs.size());
    }
  }
  added.outputs.reserve(node.outputs.size());
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i].empty()) {
      added.omitted_outputs.push_back(i);
    } else {
      added.outputs.push_back({qualified(node.outputs[i]), std::move(result.outputs[i])});
    }
  }
  added.is_view = added.is_view && !added.onnx_type.empty();
  added.name = std::move(name);

  std::size_t id = index_of(add_to_builder(std::move(added), result));
  for (const std::string_view output : node.outputs) {
    if (!output.empty()) define(output, id_at<ValueId>(id++));
  }
}

ValueId Walker::add_to_builder(ModelNode&& node, const NodeResult& result) {
  try {
    return builder_.add_node(std::move(node));
  } catch (const Error& error) {
    if (result.failure == Failure::cannot_run) throw CannotRun(error, result.problem);
    throw;
  }
}

}  // namespace memplan::onnx
