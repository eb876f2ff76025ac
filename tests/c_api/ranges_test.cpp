// Ranges of dimensions, and the largest value that fits.

#include <array>

#include "c_api/support.hpp"

namespace memplan::testing {

TEST_CASE("a plan for a range tells its sizes at a point, and refuses another") {
  const auto texts = std::to_array<memplan_named_text>({{"k", "1..60"}, {"n", "2*k"}});
  const char* condition = "n<=100";
  const memplan_load_options options{.struct_size = sizeof options,
                                     .dim_texts = texts.data(),
                                     .dim_text_count = texts.size(),
                                     .where = &condition,
                                     .where_count = 1};
  const Owned<memplan_plan> plan = plan_graphs({load_yaml(chain_yaml, &options).get()});
  const auto info = get<memplan_graph_info>(memplan_plan_get_graph, plan.get(), 0U);
  REQUIRE((info.range_count == 1 && info.derived_count == 1 && info.where_count == 1));
  CHECK(info.ranges[0].most == 60);
  CHECK(std::string(info.derived[0].text) == "2*k");
  CHECK(placed(plan, "x").bytes == 100);
  CHECK(std::string(placed(plan, "x").size) == "2*k");

  memplan_dim point{"k", 5};
  std::uint32_t covers = 0;
  std::array<std::uint64_t, 3> sizes{};
  expect(MEMPLAN_OK, memplan_plan_covers, plan.get(), 0U, &point, 1U, &covers);
  expect(MEMPLAN_OK, memplan_plan_sizes_at, plan.get(), 0U, &point, 1U, sizes.data(), 3U);
  CHECK(covers == 1);
  CHECK(sizes == std::array<std::uint64_t, 3>{10, 1000, 200});
  CHECK(placed(make<memplan_plan>(memplan_plan_at, plan.get(), &point, 1U), "x").bytes == 10);
  expect(MEMPLAN_BAD_INPUT, memplan_plan_sizes_at, plan.get(), 0U, &point, 1U, sizes.data(), 2U);

  point.value = 51;
  expect(MEMPLAN_OK, memplan_plan_covers, plan.get(), 0U, &point, 1U, &covers);
  CHECK(covers == 0);
  expect(MEMPLAN_BAD_INPUT, memplan_plan_sizes_at, plan.get(), 0U, &point, 1U, sizes.data(), 3U);
}

TEST_CASE("a size that depends on data is left out, bounded or refused") {
  const char* path = "tests/fixtures/v2/selection.onnx";
  memplan_load_options options{.struct_size = sizeof options, .dynamic = MEMPLAN_DYNAMIC_BOUND};
  const Owned<memplan_plan> plan =
      plan_graphs({make<memplan_graph>(memplan_graph_load, path, &options).get()});
  CHECK(placed(plan, "kept").bytes == 1600);
  CHECK(placed(plan, "kept").is_bounded == 1);
  CHECK(placed(plan, "x").is_bounded == 0);

  memplan_graph* graph = nullptr;
  options.dynamic = MEMPLAN_DYNAMIC_REFUSE;
  expect(MEMPLAN_BAD_INPUT, memplan_graph_load, path, &options, &graph);
}

TEST_CASE("a dimension is fitted through a shape that names it") {
  const Scratch scratch;
  const std::string file = scratch.write("g.yaml", chain_yaml);
  const char* path = file.c_str();
  const memplan_named_text shape{"x", "(rows)x100"};
  const memplan_load_options loading{
      .struct_size = sizeof loading, .shape_texts = &shape, .shape_text_count = 1};
  const memplan_plan_options planning{
      .struct_size = sizeof planning, .alignment = 1, .capacity = 1750, .has_capacity = 1};
  std::uint64_t value = 0;
  memplan_plan* plan = nullptr;
  expect(MEMPLAN_OK, memplan_fit_dim, &path, 1U, "rows", &loading, &planning, &value, &plan,
         nullptr);
  CHECK(info_of(Owned<memplan_plan>(plan)).arena_bytes == 1700);
  CHECK(value == 7);
}

}  // namespace memplan::testing
