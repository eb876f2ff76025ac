#include <algorithm>

#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "c_api/options.hpp"
#include "memplan/plan_builder.hpp"

using namespace memplan;
using namespace memplan::c_api;

namespace {

void require_safe(const Input& input, const memplan_plan* plan,
                  const memplan_verify_options* options) {
  refuse_violations(verify_input(input, required(plan, "plan").value, verify_options_of(options)));
}

Input input_of(const memplan_plan_parts& parts) {
  if (parts.problem == nullptr) return graphs_of(parts.graphs, parts.graph_count);
  if (parts.graph_count > 0) refuse("problem", "is given beside graphs; give one or the other");
  return parts.problem->value;
}

Plan plan_of(const memplan_plan_parts& parts) {
  PlanBuilder builder(input_of(parts));
  check_array(parts.placements, parts.placement_count, "placements");
  for (std::size_t i = 0; i < parts.placement_count; ++i) {
    const memplan_placement given = read_element(parts.placements, i, "placements");
    builder.place(text(given.name), given.offset, if_given(given.has_bytes, given.bytes, "bytes"),
                  given.graph);
    check_below(given.memory, std::max<std::uint64_t>(parts.memory_count, 1), "memory");
    if (given.memory != 0) {
      builder.set_memory(text(given.name), static_cast<std::uint32_t>(given.memory), given.graph);
    }
  }
  if (parts.order_count != 0 && parts.order_count != parts.graph_count) {
    refuse("order_count", "is not graph_count; give an order for each graph, or none");
  }
  std::size_t graph = 0;
  for (const memplan_order& order : array(parts.orders, parts.order_count, "orders")) {
    builder.set_order(vector_of<std::uint32_t>(order.operators, order.operator_count, "operators"),
                      graph++);
  }
  return builder.build(
      {.strategy = text(parts.strategy),
       .arena_bytes = if_given(parts.has_arena_bytes, parts.arena_bytes, "arena_bytes"),
       .alignment = std::max<Bytes>(parts.alignment, 1),
       .aliasing = aliasing_of(parts.aliasing),
       .input_policy = input_policy_of(parts.input_policy),
       .memories = memories_of(parts.memories, parts.memory_count)});
}

}  // namespace

memplan_status memplan_plan_create(const memplan_plan_parts* parts, memplan_plan** plan,
                                   memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(plan, "plan");
    result = new memplan_plan(plan_of(read_struct(parts, "parts")));
  });
}

memplan_status memplan_verify_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                     const memplan_plan* plan,
                                     const memplan_verify_options* options, memplan_error** error) {
  return guarded(error, [&] { require_safe(graphs_of(graphs, graph_count), plan, options); });
}

memplan_status memplan_verify_problem(const memplan_problem* problem, const memplan_plan* plan,
                                      const memplan_verify_options* options,
                                      memplan_error** error) {
  return guarded(error, [&] { require_safe(required(problem, "problem").value, plan, options); });
}
