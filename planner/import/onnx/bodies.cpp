#include "import/onnx/bodies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/messages.hpp"
#include "import/onnx/loop_shapes.hpp"

namespace memplan::onnx {
namespace {

using shapes::Value;

[[noreturn]] void fail(const Site& site, std::string_view problem) {
  fail_at({site.walker.context().source},
          fmt::format("node {} ({}): {}; export the model again", quote(site.name),
                      printable(site.node.type), problem));
}

const Graph& subgraph(const Site& site, std::string_view attribute) {
  const auto found = std::ranges::find(site.node.subgraphs, attribute, &Subgraph::attribute);
  if (found == site.node.subgraphs.end()) fail(site, fmt::format("it has no '{}'", attribute));
  return found->graph;
}

Frame inner_frame(const Site& site) {
  const Frame& outer = site.walker.frame();
  return {outer.opsets, outer.call_attributes, site.name + "/", outer.depth + 1};
}

/// A body, walked but not yet finished.
struct Walked {
  std::unique_ptr<Walker> walker;
  std::vector<Value> outputs;
};

/// The arguments lie in the body's own block: its operator copies them in.
Walked walk_subgraph(const Site& site, const Graph& graph, Frame frame,
                     std::span<const Value> arguments, std::string_view side = {}) {
  if (graph.inputs.size() != arguments.size()) {
    fail(site, "its body has the wrong number of inputs");
  }
  auto walker =
      std::make_unique<Walker>(site.walker.context(), graph, std::move(frame), std::string(side));
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    walker->define_input(graph.inputs[i].name, arguments[i]);
  }
  for (const std::string_view name : graph.captures) walker->define_outer(name, site.walker, name);
  std::vector<Value> outputs = walker->walk();
  return {std::move(walker), std::move(outputs)};
}

/// Adds a body that runs at most once, so can write its results straight into the node's outputs.
void add_single_run(const Site& site, Walked& body, NodeResult& result) {
  std::vector<std::string> outer_names;
  for (std::size_t i = 0; i < site.node.outputs.size(); ++i) {
    const std::string name = site.walker.qualified(site.node.outputs[i]);
    const bool has_same_size = result.outputs[i].has_size() &&
                               result.outputs[i].shape == body.outputs[i].shape &&
                               !site.walker.context().options.shapes.contains(name);
    outer_names.push_back(has_same_size && !site.node.outputs[i].empty() ? name : "");
  }
  result.is_stateful = result.is_stateful || body.walker->builder().has_stateful_node();
  result.bodies.push_back(body.walker->builder().finish_body(outer_names));
}

/// Leaves out a branch that cannot take these shapes, since no valid run enters it.
std::vector<Walked> walk_open_branches(const Site& site) {
  std::vector<std::string>& dead_branches = site.walker.context().dead_branches;
  std::vector<Walked> branches;
  std::optional<CannotRun> first_failure;
  Frame frame = inner_frame(site);
  for (const std::string_view side : {"then_branch", "else_branch"}) {
    const Graph& graph = subgraph(site, side);
    const std::size_t known_dead = dead_branches.size();
    try {
      branches.push_back(walk_subgraph(site, graph, frame, {}, side));
    } catch (const CannotRun& failure) {
      if (first_failure) {
        const Error both(reworded(first_failure->diagnostic(), "",
                                  fmt::format(" (nor can the other branch of {} run: {})",
                                              quote(site.name), failure.problem())));
        throw CannotRun(both, first_failure->problem());
      }
      first_failure = failure;
      dead_branches.resize(known_dead);
      dead_branches.push_back(
          fmt::format("the plan leaves out the {} of {}, which cannot run at these shapes: {}",
                      side, quote(site.name), failure.problem()));
    }
    frame.sibling = &graph;
  }
  return branches;
}

Value of_either_branch(const Context& context, const Value& a, const Value& b) {
  Value value = either(a, b);
  const bool wants_bound =
      a.is_bound || b.is_bound || (!value.shape && context.options.dynamic == DynamicPolicy::bound);
  return wants_bound ? context.bounds->bound_either(a, b).value_or(value) : value;
}

NodeResult infer_if(const Site& site, const shapes::Call& call) {
  if (!call.has_input(0)) fail(site, "it has no condition");
  const Value& condition = call.input(0);
  std::vector<Walked> branches;
  if (const shapes::Cells* cells = condition.needed_cells();
      cells != nullptr && cells->size() == 1) {
    // The branch that these dimensions rule out need not even be valid at them.
    const std::string_view side = cells->front() != 0 ? "then_branch" : "else_branch";
    Frame frame = inner_frame(site);
    // Another part of the ranges may take the other branch, and both are then in one plan.
    if (side == "else_branch" && !site.walker.context().options.domain.ranges.empty()) {
      frame.sibling = &subgraph(site, "then_branch");
    }
    branches.push_back(walk_subgraph(site, subgraph(site, side), frame, {}, side));
  } else {
    branches = walk_open_branches(site);
  }
  for (const Walked& branch : branches) {
    if (branch.outputs.size() != call.output_count()) {
      fail(site, "a branch has too few or too many outputs");
    }
  }

  NodeResult result{.outputs = branches.front().outputs};
  for (std::size_t i = 0; i < result.outputs.size() && branches.size() > 1; ++i) {
    result.outputs[i] = of_either_branch(site.walker.context(), branches.front().outputs[i],
                                         branches.back().outputs[i]);
  }
  for (Walked& branch : branches) add_single_run(site, branch, result);
  return result;
}

NodeResult infer_repetition(const Site& site, const shapes::Call& call) {
  const Graph& graph = subgraph(site, "body");
  Walked last;
  bool is_in_body = false;
  Context& context = site.walker.context();
  const std::size_t known_dead = context.dead_branches.size();
  const BodyRunner run_body = [&](std::span<const Value> arguments) {
    is_in_body = true;
    if (last.walker) context.expansion.repeat(graph);
    // Only the last walk holds for every iteration.
    context.dead_branches.resize(known_dead);
    last = walk_subgraph(site, graph, inner_frame(site), arguments);
    is_in_body = false;
    return last.outputs;
  };

  NodeResult result;
  try {
    result.outputs = repetition_outputs(call, run_body);
  } catch (const CannotRun& failure) {
    // A run that never enters the body is valid, so this rules out no enclosing branch.
    throw Error(failure.diagnostic());
  } catch (const Error& error) {
    if (is_in_body) throw;
    fail(site, error.what());
  }
  if (result.outputs.size() < call.output_count()) fail(site, "its body has too few outputs");
  result.is_stateful = last.walker->builder().has_stateful_node();
  result.bodies.push_back(last.walker->builder().finish_body());
  return result;
}

}  // namespace

NodeResult infer_call(const Site& site, const Function& function,
                      std::span<const shapes::Attribute> attributes) {
  const Node& node = site.node;
  const Graph& graph = function.graph;
  if (node.inputs.size() > graph.inputs.size() || node.outputs.size() > graph.outputs.size()) {
    fail(site, "it has more inputs or outputs than its function");
  }
  // The first attribute of a name counts, so the caller's hide the defaults.
  std::vector<shapes::Attribute> call_attributes(attributes.begin(), attributes.end());
  std::ranges::copy(function.default_attributes, std::back_inserter(call_attributes));
  std::ranges::stable_sort(call_attributes, {}, &shapes::Attribute::name);
  Frame frame = inner_frame(site);
  Opsets opsets = function.opsets;
  opsets.insert(frame.opsets->begin(), frame.opsets->end());
  frame.opsets = &opsets;
  frame.call_attributes = call_attributes;

  Walked body{std::make_unique<Walker>(site.walker.context(), graph, std::move(frame))};
  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    body.walker->define_outer(graph.inputs[i].name, site.walker,
                              i < node.inputs.size() ? node.inputs[i] : std::string_view());
  }
  // What a graph among its attributes reads.
  for (const std::string_view name : graph.captures) {
    body.walker->define_outer(name, site.walker, name);
  }
  body.outputs = body.walker->walk();
  NodeResult result{.outputs = body.outputs};
  add_single_run(site, body, result);
  return result;
}

bool has_control_flow(const Node& node) {
  return node.domain.empty() && (node.type == "If" || node.type == "Loop" || node.type == "Scan" ||
                                 node.type == "SequenceMap");
}

NodeResult infer_control_flow(const Site& site, const shapes::Call& call) {
  return site.node.type == "If" ? infer_if(site, call) : infer_repetition(site, call);
}

}  // namespace memplan::onnx
