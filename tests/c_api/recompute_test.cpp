#include "c_api/support.hpp"

namespace memplan::testing {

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
