#include "c_api/support.hpp"

namespace memplan::testing {

TEST_CASE("advice names the options that fit, and what they ask") {
  const char* const path = "graphs/cnn.tflite";
  const memplan_plan_options options{
      .struct_size = sizeof options, .capacity = 40960, .has_capacity = 1};
  const auto advice = make<memplan_advice>(memplan_advise_files, &path, 1U, nullptr, &options);

  const auto info = get<memplan_advice_info>(memplan_advice_get_info, advice.get());
  CHECK(info.has_fitting == 1);
  const auto best = get<memplan_lever_info>(memplan_advice_get_lever, advice.get(), 0U);
  CHECK(best.arena_bytes < info.arena_bytes);
  const auto fitting = get<memplan_lever_info>(memplan_advice_get_fitting, advice.get());
  REQUIRE(fitting.option_count == 1);
  CHECK(std::string(fitting.options[0]) == "overlap_ops");
  CHECK(std::string(fitting.values[0]) == "ADD,CONV_2D");
  CHECK(fitting.duty_count > 0);
  CHECK(make<memplan_bytes>(memplan_advice_export, advice.get(), MEMPLAN_FORMAT_HTML) != nullptr);
}

TEST_CASE("advice without a capacity has nothing that fits") {
  const Owned<memplan_graph> graph = load_yaml(chain_yaml);
  memplan_graph* const graphs = graph.get();
  const auto advice = make<memplan_advice>(memplan_advise_graphs, &graphs, 1U, nullptr);
  CHECK(get<memplan_advice_info>(memplan_advice_get_info, advice.get()).has_fitting == 0);
  memplan_lever_info lever{sizeof lever};
  expect(MEMPLAN_BAD_INPUT, memplan_advice_get_fitting, advice.get(), &lever);
}

}  // namespace memplan::testing
