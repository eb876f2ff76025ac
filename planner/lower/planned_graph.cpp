#include "lower/planned_graph.hpp"

#include <algorithm>

#include "model/graph_data.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

std::vector<Role> find_roles(const Graph& graph) {
  std::vector<Role> roles(graph.tensors().size(), Role::intermediate);
  for (const TensorId id : graph.inputs()) roles[index_of(id)] = Role::input;
  for (const TensorId id : graph.outputs()) {
    Role& role = roles[index_of(id)];
    role = role == Role::input || role == Role::input_output ? Role::input_output : Role::output;
  }
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (graph.tensors()[i].kind == TensorKind::state) roles[i] = Role::state;
  }
  return roles;
}

class GraphDescriber {
 public:
  GraphDescriber(const Schedule& schedule, const TensorMap& tensors)
      : schedule_(schedule), tensors_(tensors) {}

  [[nodiscard]] PlannedGraph describe() const {
    PlannedGraph planned{
        .name = schedule_.graph.name(), .dims = schedule_.graph.dims(), .order = schedule_.order};
    planned.tensors.reserve(tensors_.slots.size());
    describe_tensors(planned);
    planned.steps.reserve(schedule_.order.size());
    for (std::size_t position = 0; position < schedule_.order.size(); ++position) {
      describe_step(position, planned);
    }
    for (const InPlace& pair : tensors_.overwrites) {
      add_alias(planned,
                {placement_of(pair.output), AliasKind::in_place, placement_of(pair.input)});
    }
    for (const auto& [output, input, lead] : tensors_.overlaps) {
      add_alias(planned, {placement_of(output), AliasKind::overlap, placement_of(input), lead});
    }
    for (const Slice& slice : tensors_.slices) {
      add_alias(planned, {placement_of(slice.part), AliasKind::slice, placement_of(slice.whole)});
    }
    std::ranges::stable_sort(planned.other_aliases, {}, &Alias::tensor);
    return planned;
  }

 private:
  void describe_tensors(PlannedGraph& planned) const {
    const auto position = [&](Time tick) {
      return std::clamp<Time>(tick - tick_of_step(0), 0, std::ssize(schedule_.order));
    };
    const std::vector<Role> roles = find_roles(schedule_.graph);
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const Tensor& tensor = schedule_.graph.tensors()[i];
      if (tensor.kind == TensorKind::external) planned.external_bytes += tensor.bytes;
      if (!schedule_.storages.in_arena(id_at<TensorId>(i))) continue;
      planned.tensors.push_back({.name = tensor.name,
                                 .bytes = tensor.bytes,
                                 .lower = position(tensors_.lifetimes[i].lower),
                                 .upper = position(tensors_.lifetimes[i].upper),
                                 .role = roles[i],
                                 .alias = tensor.view_of ? AliasKind::view : AliasKind::none,
                                 .alias_of = tensor.view_of ? placement_of(*tensor.view_of) : 0});
    }
  }

  void describe_step(std::size_t position, PlannedGraph& planned) const {
    const Operator& op = schedule_.graph.operators()[schedule_.order[position]];
    planned.steps.push_back({op.name, op.type, placements_of(op.inputs), placements_of(op.outputs),
                             placements_of(op.updates), op.stream});
    if (schedule_.clocks) planned.steps.back().waits = schedule_.clocks->waits(position);
    if (op.workspace == 0) return;
    planned.steps.back().outputs.push_back(static_cast<std::uint32_t>(planned.tensors.size()));
    const auto lower = static_cast<Time>(position);
    planned.tensors.push_back(
        {workspace_name(op), op.workspace, 0, lower, lower + 1, Role::workspace});
  }

  [[nodiscard]] std::uint32_t placement_of(TensorId id) const {
    return tensors_.placement_of[index_of(id)];
  }

  [[nodiscard]] std::vector<std::uint32_t> placements_of(std::span<const TensorId> ids) const {
    std::vector<std::uint32_t> placements;
    placements.reserve(ids.size());
    for (const TensorId id : ids) {
      if (schedule_.storages.in_arena(id)) placements.push_back(placement_of(id));
    }
    return placements;
  }

  const Schedule& schedule_;
  const TensorMap& tensors_;
};

}  // namespace

PlannedGraph planned_graph(const Schedule& schedule, const TensorMap& tensors,
                           std::span<const Bytes> block_offsets) {
  PlannedGraph planned = GraphDescriber(schedule, tensors).describe();
  if (block_offsets.empty()) return planned;
  for (std::size_t i = 0; i < tensors.slots.size(); ++i) {
    planned.tensors[i].offset = block_offsets[tensors.slots[i].buffer] + tensors.slots[i].offset;
  }
  return planned;
}

}  // namespace memplan
