#include "import/onnx/node_inference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/messages.hpp"
#include "import/onnx/bodies.hpp"
#include "import/onnx/opsets.hpp"
#include "import/shapes/bounds.hpp"
#include "import/shapes/rules.hpp"
#include "import/shapes/views.hpp"

namespace memplan::onnx {
namespace {

/// The node's attributes, with those that refer to the enclosing call's filled in.
std::vector<shapes::Attribute> resolved_attributes(const Site& site) {
  std::vector<shapes::Attribute> attributes = site.node.attributes;
  const auto of_call = site.walker.frame().call_attributes;
  for (const AttributeReference& reference : site.node.references) {
    const auto source =
        std::ranges::lower_bound(of_call, reference.source, {}, &shapes::Attribute::name);
    if (source == of_call.end() || source->name != reference.source) continue;
    site.walker.context().expansion.copy(*source);
    attributes.emplace_back(*source).name = reference.name;
  }
  return attributes;
}

std::string describe_inputs(std::span<const shapes::Value* const> inputs) {
  constexpr std::size_t most_shown = 6;
  std::string text;
  for (const shapes::Value* input : inputs.first(std::min(inputs.size(), most_shown))) {
    text += text.empty() ? " with inputs " : ", ";
    text += input != nullptr && input->shape ? shapes::to_text(*input->shape) : "?";
  }
  return text;
}

NodeResult failed(const Site& site, Failure failure, std::string_view problem) {
  NodeResult result{.failure = failure,
                    .problem = fmt::format("node {} {}", quote(site.name), problem)};
  result.outputs.assign(site.node.outputs.size(),
                        {.fault = std::make_shared<const std::string>(result.problem)});
  return result;
}

std::string full_type(const Node& node) {
  return fmt::format("{}{}{}", node.domain, node.domain.empty() ? "" : ".", node.type);
}

bool is_known(const Context& context, const Node& node) {
  return find_function(context.functions, node) != nullptr || has_control_flow(node) ||
         shapes::find_rule(node.domain, node.type) != nullptr;
}

/// What tells this node's selection from others. It is empty unless a worst case is wanted, which a
/// given bound needs too, to know the extents that are exact.
std::string selection_of(const Site& site) {
  const Node& node = site.node;
  const LoadOptions& options = site.walker.context().options;
  const auto is_given = [&](std::string_view output) {
    return options.shapes.contains(site.walker.qualified(output));
  };
  if (options.dynamic != DynamicPolicy::bound &&
      (options.shapes.empty() || std::ranges::none_of(node.outputs, is_given))) {
    return {};
  }
  // Exporters write one for each tensor that a mask selects from.
  const bool is_nonzero = node.type == "NonZero" && !node.inputs.empty();
  return is_nonzero ? "mask " + site.walker.qualified(node.inputs.front()) : "node " + site.name;
}

NodeResult result_of_rule(const shapes::Rule& rule, const Site& site, shapes::Call& call) {
  NodeResult result;
  const std::string selection = selection_of(site);
  if (selection.empty() && !shapes::BoundProver::is_needed_for(call)) {
    shapes::apply_rule(rule, call);
    result.is_view = site.node.domain.empty() && shapes::is_view(call);
    const bool is_slice =
        site.node.domain.empty() && site.node.type == "Slice" && call.output(0).shape;
    if (is_slice && site.walker.context().options.slices)
      result.slice = shapes::slice_pattern(call);
    result.outputs = call.take_outputs();
  } else {
    auto [outputs, is_view] = site.walker.context().bounds->apply(rule, call, selection);
    result.is_view = site.node.domain.empty() && is_view;
    result.outputs = std::move(outputs);
  }
  result.is_stateful = call.is_random();
  if (!result.outputs.empty() && !result.outputs.front().shape) {
    result.outputs.front().rank = shapes::rank_of_dynamic_result(call);
  }
  return result;
}

/// Whether a rule's error shows that a run would fail too, rather than a gap in memplan.
bool dooms_run(const Error& error, const Site& site) {
  return dynamic_cast<const shapes::UnknownElements*>(&error) == nullptr &&
         !is_later_than_rules(site.node, *site.walker.frame().opsets);
}

}  // namespace

NodeResult infer_node(const Site& site) {
  const Node& node = site.node;
  std::vector<shapes::Attribute> resolved;
  if (!node.references.empty()) resolved = resolved_attributes(site);
  const std::span attributes(node.references.empty() ? node.attributes : std::as_const(resolved));

  if (const Function* function = find_function(site.walker.context().functions, node)) {
    return infer_call(site, *function, attributes);
  }
  std::vector<const shapes::Value*> inputs;
  inputs.reserve(node.inputs.size());
  for (std::size_t i = 0; i < node.inputs.size(); ++i) inputs.push_back(site.walker.operand(i));
  const std::int64_t opset = opset_of(node, *site.walker.frame().opsets);
  shapes::Call call(node.type, opset, inputs, attributes, node.outputs.size());
  if (has_control_flow(node)) return infer_control_flow(site, call);

  const shapes::Rule* rule = shapes::find_rule(node.domain, node.type);
  if (rule == nullptr) {
    return failed(site, Failure::unknown_type,
                  fmt::format("has the unknown type {}", quote(full_type(node))));
  }
  try {
    return result_of_rule(*rule, site, call);
  } catch (const Error& error) {
    NodeResult result = failed(
        site, dooms_run(error, site) ? Failure::cannot_run : Failure::unsized,
        fmt::format("({}){}: {}", printable(node.type), describe_inputs(inputs), error.what()));
    result.is_stateful = call.is_random();
    return result;
  }
}

std::string remark_on_unknown_types(const Context& context, const Graph& graph) {
  std::set<std::string> types;
  for (const Node& node : graph.nodes) {
    if (!is_known(context, node)) types.insert(full_type(node));
  }
  if (types.size() < 2) return "";

  constexpr std::size_t most_shown = 12;
  std::string shown;
  for (const std::string& type : types | std::views::take(most_shown)) {
    shown += (shown.empty() ? "" : ", ") + quote(type);
  }
  return fmt::format(" (the graph has {} unknown types: {}{})", types.size(), shown,
                     types.size() > most_shown ? ", ..." : "");
}

}  // namespace memplan::onnx
