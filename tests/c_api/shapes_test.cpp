#include "c_api/support.hpp"

namespace memplan::testing {

TEST_CASE("a plan lists every alias, with its lead") {
  constexpr const char* yaml =
      "{inputs: [x], outputs: [y], tensors: {x: 256, wide: 4096, y: 4096, part: 4096},"
      " ops: [{name: grow, in: [x], out: [wide]},"
      "       {name: conv, in: [wide], out: [part], overlap: {part: {wide: 512}}},"
      "       {name: join, in: [part], out: [y], slices: {y: {part: 0}}}]}";
  const Owned<memplan_plan> plan = plan_graphs({load_yaml(yaml).get()});
  CHECK(placed(plan, "part").lead == 512);

  const auto graph = get<memplan_graph_info>(memplan_plan_get_graph, plan.get(), 0U);
  REQUIRE(graph.alias_count == 2);
  CHECK(graph.aliases[0].kind == MEMPLAN_ALIAS_KIND_OVERLAP);
  CHECK(graph.aliases[1].kind == MEMPLAN_ALIAS_KIND_SLICE);
  CHECK(graph.aliases[0].tensor == graph.aliases[1].tensor);
}

TEST_CASE("a problem takes gaps and anchors") {
  const std::vector<memplan_buffer> buffers{
      {.struct_size = sizeof(memplan_buffer), .name = "a", .lower = 0, .upper = 6, .bytes = 8},
      {.struct_size = sizeof(memplan_buffer), .name = "b", .lower = 2, .upper = 4, .bytes = 4}};
  const memplan_gap gap{.buffer = 0, .lower = 2, .upper = 4};
  const memplan_anchor anchor{.buffer = 1, .base = 0, .distance = 3};
  const memplan_problem_parts parts{.struct_size = sizeof parts,
                                    .buffers = buffers.data(),
                                    .buffer_count = buffers.size(),
                                    .gaps = &gap,
                                    .gap_count = 1,
                                    .anchors = &anchor,
                                    .anchor_count = 1};
  const auto problem = make<memplan_problem>(memplan_problem_create, &parts);
  const Owned<memplan_plan> plan = pack_problem(problem.get());
  CHECK(placed(plan, "a").offset == 0);
  CHECK(placed(plan, "b").offset == 3);
}

}  // namespace memplan::testing
