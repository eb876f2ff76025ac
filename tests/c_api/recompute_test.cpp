#include <array>

#include "c_api/support.hpp"

namespace memplan::testing {
namespace {

/// Only a rerun of the first operator can keep `kept` from being live beside `big`.
Owned<memplan_graph> graph_with_a_skip(memplan_operator first) {
  constexpr std::uint64_t tensor = sizeof(memplan_tensor);
  constexpr std::uint64_t op = sizeof(memplan_operator);
  const auto tensors = std::to_array<memplan_tensor>(
      {{tensor, "kept", 512}, {tensor, "big", 1024}, {tensor, "small", 256}, {tensor, "y", 256}});
  const std::uint32_t kept = 0;
  const std::uint32_t big = 1;
  const std::uint32_t small = 2;
  const std::uint32_t y = 3;
  const std::array both{kept, small};

  first.struct_size = op;
  first.name = "first";
  first.outputs = &kept;
  first.output_count = 1;
  auto operators = std::to_array<memplan_operator>({first,
                                                    {op, "widen", "", nullptr, 0, &big, 1},
                                                    {op, "narrow", "", &big, 1, &small, 1},
                                                    {op, "last", "", both.data(), 2, &y, 1}});
  operators[1].cost = 8;
  operators[1].has_cost = 1;

  const memplan_graph_parts parts{.struct_size = sizeof parts,
                                  .tensors = tensors.data(),
                                  .tensor_count = tensors.size(),
                                  .operators = operators.data(),
                                  .operator_count = operators.size(),
                                  .outputs = &y,
                                  .output_count = 1};
  return make<memplan_graph>(memplan_graph_create, &parts);
}

memplan_plan_info least_arena_of(const Owned<memplan_graph>& graph) {
  const memplan_plan_options options{
      .struct_size = sizeof options, .max_extra_cost = 50, .has_max_extra_cost = 1, .recompute = 1};
  return get<memplan_plan_info>(memplan_plan_get_info, plan_graphs({graph.get()}, &options).get());
}

}  // namespace

TEST_CASE("a described operator has a cost, and may be marked to run once") {
  const memplan_plan_info rerun = least_arena_of(graph_with_a_skip({.cost = 2, .has_cost = 1}));
  CHECK(rerun.arena_bytes == 1280);
  CHECK(rerun.extra_cost_percent == 20);

  const memplan_plan_info once =
      least_arena_of(graph_with_a_skip({.cost = 2, .has_cost = 1, .runs_once = 1}));
  CHECK(once.arena_bytes == 1792);
  CHECK(once.extra_cost_percent == 0);
}

TEST_CASE("a described operator's module reaches the report") {
  const Owned<memplan_graph> graph = graph_with_a_skip({.module = "encoder.stem"});
  const Owned<memplan_plan> plan = plan_graphs({graph.get()});
  check_mentions(bytes_from(memplan_plan_export, plan.get(), "page.html"), {"encoder.stem"});
}

TEST_CASE("a plan that recomputes says what that costs") {
  const Owned<memplan_graph> graph = load_yaml(
      "{outputs: [y], tensors: {h: 512, a: 256, big: 1024, b: 256, y: 256}, ops: ["
      " {name: make, out: [h], cost: 1}, {name: use, in: [h], out: [a], cost: 3},"
      " {name: widen, in: [a], out: [big]}, {name: narrow, in: [big], out: [b]},"
      " {name: last, in: [b, h], out: [y]}]}");
  const memplan_plan_options options{
      .struct_size = sizeof options, .max_extra_cost = 30, .has_max_extra_cost = 1, .recompute = 1};
  const Owned<memplan_plan> plan = plan_graphs({graph.get()}, &options);

  const auto info = get<memplan_plan_info>(memplan_plan_get_info, plan.get());
  CHECK(info.arena_bytes == 1280);
  CHECK(info.extra_cost_percent == 25);
  CHECK(std::string(info.cost_basis) == "given");
  CHECK(info.is_optimal == 1);
  CHECK(get<memplan_step_info>(memplan_plan_get_step, plan.get(), 0U, 4U).operator_index == 0);
}

}  // namespace memplan::testing
