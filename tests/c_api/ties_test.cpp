#include "c_api/support.hpp"

namespace memplan::testing {

TEST_CASE("a tied output's copy gives the ids of its two instances") {
  constexpr const char* yaml =
      "{inputs: [old], outputs: [new], tensors: {old: 64, new: 64},"
      " ops: [{name: step, in: [old], out: [new]}]}";
  const char* tie = "new=old";
  const memplan_load_options options{.struct_size = sizeof options, .ties = &tie, .tie_count = 1};
  const Owned<memplan_graph> graph = load_yaml(yaml, &options);
  const Owned<memplan_plan> plan = plan_graphs({graph.get(), graph.get()});

  const auto second = get<memplan_graph_info>(memplan_plan_get_graph, plan.get(), 1U);
  REQUIRE(second.copy_count == 1);
  const auto instance = [&](memplan_placement_id id) {
    return get<memplan_placement_info>(memplan_plan_get_placement, plan.get(), id);
  };
  CHECK(std::string(instance(second.copies[0].from).home).empty());
  CHECK(std::string(instance(second.copies[0].to).home) == "old");
  CHECK(instance(second.copies[0].to).offset == placed(plan, "old").offset);
  CHECK(placed(plan, "new").offset == placed(plan, "old").offset);
}

}  // namespace memplan::testing
