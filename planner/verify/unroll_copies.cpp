#include "verify/unroll_copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "verify/order_check.hpp"
#include "verify/placements.hpp"

namespace memplan {
namespace {

class Unroller {
 public:
  Unroller(const Graph& graph, const PlannedGraph& planned)
      : graph_(detail::GraphData::of(graph)),
        planned_(planned),
        operators_(operator_at_each_position(graph, planned.order)),
        copies_after_(planned.steps.size()) {
    if (!is_stale(planned, fingerprint(graph))) planned_.fingerprint.clear();
    graph_.origin.shapes.clear();
    for (std::size_t i = 0; i < graph_.tensors.size(); ++i)
      ids_.emplace(graph_.tensors[i].name, id_at<TensorId>(i));
    // An order that names no operator of the graph is reported with the rest.
    for (std::optional<std::uint32_t>& op : operators_) {
      if (op >= graph_.operators.size()) op.reset();
    }
    known_nodes_ =
        graph_.origin.node_count > 0 ? graph_.origin.node_count : graph_.operators.size();
  }

  /// Says whether it is a tied output's first copy, to an instance of its own.
  bool add(const Copy& copy) {
    const std::string name = planned_.tensors[copy.from].name;
    const auto id = ids_.find(name);
    if (id == ids_.end() || copy.from == copy.to || planned_.tensors[copy.to].name != name)
      return false;
    const TensorId source = id->second;
    const auto tie = std::ranges::find(graph_.ties, source, &Tie::output);
    if (tie == graph_.ties.end()) return false;

    const TensorId target = add_instance(source, copy.to);
    tie->output = target;
    std::ranges::replace(graph_.outputs, source, target);
    follow_plan(source, target, copy.to);

    const Step step{.name = "the copy of " + name,
                    .inputs = {copy.from},
                    .outputs = {copy.to},
                    .stream = planned_.steps[copy.after].stream};
    copies_after_[copy.after].emplace_back(graph_.operators.size(), step);
    graph_.operators.push_back(
        {.name = step.name, .inputs = {source}, .outputs = {target}, .stream = step.stream});
    Origin& origin = graph_.origin;
    if (origin.node_count > 0) origin.node_indices.push_back(origin.node_count++);
    return true;
  }

  /// A wait for a step is one for its copies too.
  std::pair<detail::GraphData, PlannedGraph> finish() && {
    const std::vector<Step> steps = std::exchange(planned_.steps, {});
    const std::vector<std::uint32_t> order = std::exchange(planned_.order, {});
    std::vector<std::uint32_t> last_of_step;
    std::vector<std::optional<std::uint32_t>> operators;
    for (std::size_t position = 0; position < steps.size(); ++position) {
      planned_.steps.push_back(steps[position]);
      // It must not pass for a copy's operator.
      planned_.order.push_back(order[position] < known_nodes_ ? order[position] : no_node);
      operators.push_back(operators_[position]);
      for (const auto& [op, step] : copies_after_[position]) {
        planned_.steps.push_back(step);
        planned_.order.push_back(graph_.origin.node_of(op));
        operators.emplace_back(op);
      }
      last_of_step.push_back(static_cast<std::uint32_t>(planned_.steps.size() - 1));
    }
    for (std::size_t position = 0; position < operators.size(); ++position) {
      for (std::uint32_t& other : planned_.steps[position].waits) {
        other = last_of_step[other];
        const auto waiter = operators[position];
        const auto awaited = operators[other];
        if (waiter && awaited) graph_.operators[*waiter].after.push_back(OperatorId{*awaited});
      }
    }
    planned_.copies.clear();
    return {std::move(graph_), std::move(planned_)};
  }

 private:
  static constexpr std::uint32_t no_node = ~std::uint32_t{0};

  TensorId add_instance(TensorId source, std::uint32_t placement) {
    const std::string name = graph_.tensors[index_of(source)].name + " (at home)";
    planned_.tensors[placement].name = name;
    const TensorId id = add_tensor_like(graph_, source, name);
    Tensor& copy = graph_.tensors.back();
    copy = {.name = name, .bytes = copy.bytes, .alignment = copy.alignment};
    return id;
  }

  /// An update is not moved, so the step of one that lists the copy is reported.
  void follow_plan(TensorId source, TensorId target, std::uint32_t placement) {
    for (std::size_t position = 0; position < planned_.steps.size(); ++position) {
      const std::optional<std::uint32_t> index = operators_[position];
      if (!index || std::ranges::count(planned_.steps[position].inputs, placement) == 0) continue;
      Operator& op = graph_.operators[*index];
      std::ranges::replace(op.inputs, source, target);
      for_each_permitted(op, [&](TensorId& id) { id = id == source ? target : id; });
    }
    for (const Placement& view : planned_.tensors) {
      if (view.alias != AliasKind::view || view.alias_of != placement) continue;
      const auto id = ids_.find(view.name);
      if (id == ids_.end()) continue;
      std::optional<TensorId>& base = graph_.tensors[index_of(id->second)].view_of;
      if (base == source) base = target;
    }
  }

  detail::GraphData graph_;
  PlannedGraph planned_;
  std::map<std::string, TensorId> ids_;
  std::vector<std::optional<std::uint32_t>> operators_;
  std::size_t known_nodes_ = 0;
  /// For each position, the operators and steps of the copies that follow it.
  std::vector<std::vector<std::pair<std::uint32_t, Step>>> copies_after_;
};

}  // namespace

std::optional<Unrolled> unroll_copies(const Graph& graph, const Plan& plan, Findings& findings) {
  const PlannedGraph& planned = plan.graphs().front();
  Unroller unroller(graph, planned);
  for (const Copy& copy : planned.copies) {
    if (unroller.add(copy)) continue;
    const std::string& name = planned.tensors[copy.from].name;
    findings.add(
        Code::false_claim, {name},
        fmt::format("the plan copies {}, but only a tied output is copied: once, to another "
                    "instance of itself",
                    quote(name)));
    return std::nullopt;
  }
  auto [data, steps] = std::move(unroller).finish();
  return make_unrolled(std::move(data), std::move(steps), plan, findings);
}

}  // namespace memplan
