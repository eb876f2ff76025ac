
#include <algorithm>
#include <utility>

#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "memplan/text.hpp"

using namespace memplan;
using namespace memplan::c_api;

namespace {

std::vector<memplan_placement_id> as_ids(std::vector<std::uint32_t> indices,
                                         memplan_placement_id first) {
  for (std::uint32_t& index : indices) index += first;
  return indices;
}

const PlannedGraph& graph_at(const memplan_plan* plan, std::uint32_t graph) {
  const std::span<const PlannedGraph> graphs = required(plan, "plan").value.graphs();
  check_below(graph, graphs.size(), "graph");
  return graphs[graph];
}

std::uint32_t graph_holding(const memplan_plan& plan, memplan_placement_id id) {
  check_below(id, plan.placement_count, "id");
  const auto next =
      std::ranges::upper_bound(plan.graphs, id, {}, &memplan_plan::GraphArrays::first_placement);
  return static_cast<std::uint32_t>(next - plan.graphs.begin() - 1);
}

}  // namespace

memplan_plan::memplan_plan(const Plan& plan) : value(plan) {
  for (const PlannedGraph& graph : value.graphs()) {
    const memplan_placement_id first = placement_count;
    GraphArrays& arrays = graphs.emplace_back(GraphArrays{.first_placement = first});
    for (const auto& [name, extent] : graph.dims) arrays.dims.push_back({name.c_str(), extent});
    for (const auto& [name, range] : graph.domain.ranges) {
      arrays.ranges.push_back({name.c_str(), range.least, range.most});
    }
    for (const auto& [name, expression] : graph.domain.derived) {
      arrays.derived.push_back({name.c_str(), expression.c_str()});
    }
    for (const std::string& condition : graph.domain.where)
      arrays.where.push_back(condition.c_str());
    for (const std::string& name : graph.dynamic) arrays.dynamic.push_back(name.c_str());
    for (const Step& step : graph.steps) {
      arrays.steps.push_back(
          {as_ids(step.inputs, first), as_ids(step.outputs, first), as_ids(step.updates, first)});
    }
    for (const auto& [from, to, after] : graph.copies)
      arrays.copies.push_back({first + from, first + to, after});
    for (const Alias& alias : all_aliases(graph)) {
      arrays.aliases.push_back({first + alias.tensor, first + alias.of,
                                static_cast<std::uint64_t>(alias.kind), alias.lead});
    }
    placement_count += graph.tensors.size();
  }
  for (const PlannedMemory& memory : value.memories()) {
    memories.push_back({memory.name.c_str(), memory.arena_bytes, memory.alignment,
                        memory.base_alignment, memory.capacity.value_or(0),
                        memory.capacity ? 1U : 0U});
  }
  for (const ReservedRange& range : value.reserved()) {
    reserved.push_back({range.memory.c_str(), range.offset, range.bytes});
  }
}

memplan_status memplan_plan_load(const char* path, memplan_plan** plan, memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(plan, "plan");
    result = new memplan_plan(load_plan(required_text(path, "path")));
  });
}

memplan_status memplan_plan_save(const memplan_plan* plan, const char* path,
                                 memplan_error** error) {
  return guarded(error,
                 [&] { save_plan(required(plan, "plan").value, required_text(path, "path")); });
}

memplan_status memplan_plan_parse(const void* json, uint64_t size, memplan_plan** plan,
                                  memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(plan, "plan");
    result = new memplan_plan(parse_plan(std::string(bytes_of(json, size))));
  });
}

memplan_status memplan_plan_json(const memplan_plan* plan, memplan_bytes** json,
                                 memplan_error** error) {
  return guarded(error, [&] {
    memplan_bytes*& result = cleared(json, "json");
    result = new memplan_bytes{plan_json(required(plan, "plan").value)};
  });
}

void memplan_plan_destroy(memplan_plan* plan) { delete plan; }

memplan_status memplan_plan_get_info(const memplan_plan* plan, memplan_plan_info* info,
                                     memplan_error** error) {
  return guarded(error, [&] {
    const Plan& value = required(plan, "plan").value;
    const std::optional<Recomputation>& paid = value.recomputation();
    const Traffic traffic = value.traffic().value_or(Traffic());
    write_struct({.arena_bytes = value.arena_bytes(),
                  .lower_bound = value.lower_bound(),
                  .alignment = value.alignment(),
                  .base_alignment = value.base_alignment(),
                  .graph_count = value.graphs().size(),
                  .strategy = value.strategy().c_str(),
                  .aliasing = constant_after_default(value.aliasing()),
                  .input_policy = constant_after_default(value.input_policy()),
                  .extra_cost_percent = paid ? paid->extra_cost_percent : 0,
                  .extra_cost_bound = paid ? paid->extra_cost_bound : 0,
                  .cost_basis = paid ? name_of(paid->cost_basis).data() : "",
                  .is_optimal = value.is_optimal() ? 1U : 0U,
                  .memories = plan->memories.data(),
                  .memory_count = plan->memories.size(),
                  .traffic = traffic.bytes,
                  .traffic_bound = traffic.bound,
                  .reserved = plan->reserved.data(),
                  .reserved_count = plan->reserved.size()},
                 info, "info");
  });
}

memplan_status memplan_plan_get_graph(const memplan_plan* plan, uint32_t graph,
                                      memplan_graph_info* info, memplan_error** error) {
  return guarded(error, [&] {
    const PlannedGraph& planned = graph_at(plan, graph);
    const memplan_plan::GraphArrays& arrays = plan->graphs[graph];
    write_struct({.name = planned.name.c_str(),
                  .fingerprint = planned.fingerprint.c_str(),
                  .dims = arrays.dims.data(),
                  .dim_count = arrays.dims.size(),
                  .order = planned.order.data(),
                  .order_count = planned.order.size(),
                  .step_count = planned.steps.size(),
                  .dynamic = arrays.dynamic.data(),
                  .dynamic_count = arrays.dynamic.size(),
                  .external_bytes = planned.external_bytes,
                  .first_placement = arrays.first_placement,
                  .placement_count = static_cast<std::uint32_t>(planned.tensors.size()),
                  .signature = planned.signature.c_str(),
                  .ranges = arrays.ranges.data(),
                  .range_count = arrays.ranges.size(),
                  .derived = arrays.derived.data(),
                  .derived_count = arrays.derived.size(),
                  .where = arrays.where.data(),
                  .where_count = arrays.where.size(),
                  .copies = arrays.copies.data(),
                  .copy_count = arrays.copies.size(),
                  .aliases = arrays.aliases.data(),
                  .alias_count = arrays.aliases.size()},
                 info, "info");
  });
}

memplan_status memplan_plan_get_step(const memplan_plan* plan, uint32_t graph, uint32_t position,
                                     memplan_step_info* info, memplan_error** error) {
  return guarded(error, [&] {
    const PlannedGraph& planned = graph_at(plan, graph);
    check_below(position, planned.steps.size(), "position");
    const Step& step = planned.steps[position];
    const memplan_plan::StepIds& ids = plan->graphs[graph].steps[position];
    write_struct({.name = step.name.c_str(),
                  .type = step.type.c_str(),
                  .inputs = ids.inputs.data(),
                  .input_count = ids.inputs.size(),
                  .outputs = ids.outputs.data(),
                  .output_count = ids.outputs.size(),
                  .updates = ids.updates.data(),
                  .update_count = ids.updates.size(),
                  .waits = step.waits.data(),
                  .wait_count = step.waits.size(),
                  .operator_index = planned.order[position],
                  .stream = step.stream},
                 info, "info");
  });
}

memplan_status memplan_plan_get_placement(const memplan_plan* plan, memplan_placement_id id,
                                          memplan_placement_info* info, memplan_error** error) {
  return guarded(error, [&] {
    const std::uint32_t graph = graph_holding(required(plan, "plan"), id);
    const memplan_placement_id first = plan->graphs[graph].first_placement;
    const PlannedGraph& planned = plan->value.graphs()[graph];
    const Placement& tensor = planned.tensors[id - first];
    const auto tied = std::ranges::find(planned.tied, id - first, &TiedTensor::tensor);
    write_struct({.name = tensor.name.c_str(),
                  .bytes = tensor.bytes,
                  .offset = tensor.offset,
                  .lower = tensor.lower,
                  .upper = tensor.upper,
                  .graph = graph,
                  .role = static_cast<std::uint32_t>(tensor.role),
                  .alias = static_cast<std::uint32_t>(tensor.alias),
                  .alias_of = tensor.alias == AliasKind::none ? id : first + tensor.alias_of,
                  .size = planned.sizes.empty() ? "" : planned.sizes[id - first].c_str(),
                  .home = tied == planned.tied.end() ? "" : tied->home.c_str(),
                  .is_bounded = std::ranges::binary_search(planned.bounded, id - first) ? 1U : 0U,
                  .lead = tensor.lead,
                  .memory = tensor.memory},
                 info, "info");
  });
}

memplan_status memplan_plan_find(const memplan_plan* plan, uint32_t graph, const char* name,
                                 memplan_placement_id* id, memplan_error** error) {
  return guarded(error, [&] {
    memplan_placement_id& result = required(id, "id");
    const PlannedGraph& planned = graph_at(plan, graph);
    const std::optional<PlacementId> found = plan->value.find(required_text(name, "name"), graph);
    if (!found) throw NoSuchTensor(planned.name, name);
    result = static_cast<memplan_placement_id>(*found);
  });
}

memplan_status memplan_plan_covers(const memplan_plan* plan, uint32_t graph,
                                   const memplan_dim* dims, uint64_t dim_count, uint32_t* covers,
                                   memplan_error** error) {
  return guarded(error, [&] {
    required(covers, "covers") = memplan::covers(graph_at(plan, graph), dims_of(dims, dim_count));
  });
}

memplan_status memplan_plan_sizes_at(const memplan_plan* plan, uint32_t graph,
                                     const memplan_dim* dims, uint64_t dim_count, uint64_t* sizes,
                                     uint64_t size_count, memplan_error** error) {
  return guarded(error, [&] {
    const std::vector<Bytes> found = sizes_at(graph_at(plan, graph), dims_of(dims, dim_count));
    if (size_count != found.size())
      refuse("size_count", "is wrong; give the graph's placement_count");
    if (size_count > 0) std::ranges::copy(found, &required(sizes, "sizes"));
  });
}

memplan_status memplan_plan_at(const memplan_plan* plan, const memplan_dim* dims,
                               uint64_t dim_count, memplan_plan** at_point, memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(at_point, "at_point");
    result = new memplan_plan(plan_at(required(plan, "plan").value, dims_of(dims, dim_count)));
  });
}
