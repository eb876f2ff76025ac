// Files in memory, diagnostics, other planners' plans, comparisons and exports.

#include <array>
#include <fstream>
#include <sstream>

#include "c_api/support.hpp"

namespace memplan::testing {
namespace {

Owned<memplan_graph> parse_yaml(std::string_view yaml) {
  return make<memplan_graph>(memplan_graph_parse, "g.yaml", yaml.data(), yaml.size(), nullptr);
}

std::string json_of(const Owned<memplan_plan>& plan) {
  return bytes_from(memplan_plan_json, plan.get());
}

Owned<memplan_plan> chain_with_y_at(memplan_graph* graph, std::uint64_t y) {
  constexpr std::uint64_t size = sizeof(memplan_placement);
  const auto placements =
      std::to_array<memplan_placement>({{size, "x", 0}, {size, "h", 100}, {size, "y", y}});
  const memplan_plan_parts parts{.struct_size = sizeof parts,
                                 .graphs = &graph,
                                 .graph_count = 1,
                                 .placements = placements.data(),
                                 .placement_count = placements.size()};
  return make<memplan_plan>(memplan_plan_create, &parts);
}

}  // namespace

TEST_CASE("graphs, problems and plans come from memory and go back") {
  const Owned<memplan_graph> graph = parse_yaml(chain_yaml);
  const std::string json = json_of(plan_graphs({graph.get()}));
  CHECK(json == json_of(plan_chain()));
  CHECK(json_of(make<memplan_plan>(memplan_plan_parse, json.data(), json.size())) == json);

  const std::string bytes = bytes_from(memplan_graph_serialize, graph.get());
  const auto restored = make<memplan_graph>(memplan_graph_deserialize, bytes.data(), bytes.size());
  CHECK(json_of(plan_graphs({restored.get()})) == json);

  const std::string table = bytes_from(memplan_graph_export, graph.get(), "g.csv", nullptr);
  const auto problem =
      make<memplan_problem>(memplan_problem_parse, "g.csv", table.data(), table.size(), nullptr);
  const Owned<memplan_plan> packed = pack_problem(problem.get());
  CHECK(info_of(packed).arena_bytes == info_of(plan_chain()).arena_bytes);

  const Scratch scratch;
  expect(MEMPLAN_OK, memplan_save_offsets, problem.get(), packed.get(),
         scratch.path("out.csv").c_str());
  check_mentions(scratch.read("out.csv"), {"offset"});
  check_mentions(bytes_from(memplan_plan_export, packed.get(), "net.h"), {"NET_ARENA_BYTES"});
}

TEST_CASE("an error has its diagnostic as data") {
  const std::string_view yaml = "inputs: [x]\ntensors: {x: {shape: [n]}}\nops: []\n";
  memplan_graph* graph = nullptr;
  memplan_error* error = nullptr;
  memplan_graph_parse("g.yaml", yaml.data(), yaml.size(), nullptr, &graph, &error);
  const Owned<memplan_error> owned(error);
  REQUIRE(memplan_error_diagnostic_count(error) == 1);
  const auto info = get<memplan_diagnostic_info>(memplan_error_get_diagnostic, error, 0U);
  CHECK(std::string(info.code) == "missing_size");
  CHECK(std::string(info.source) == "g.yaml");
  CHECK(info.line == 2);
  REQUIRE(info.option_count > 0);
  CHECK(std::string(info.options[info.option_count - 1]) == "dims");

  memplan_diagnostic_info past_the_end{sizeof past_the_end};
  expect(MEMPLAN_BAD_INPUT, memplan_error_get_diagnostic, error, 1U, &past_the_end);
}

TEST_CASE("another planner's offsets are verified, with a diagnostic for each violation") {
  const Owned<memplan_graph> owned_graph = parse_yaml(chain_yaml);
  memplan_graph* graph = owned_graph.get();
  expect(MEMPLAN_OK, memplan_verify_graphs, &graph, 1U, chain_with_y_at(graph, 1100).get(),
         nullptr);

  memplan_error* error = nullptr;
  CHECK(memplan_verify_graphs(&graph, 1, chain_with_y_at(graph, 500).get(), nullptr, &error) ==
        MEMPLAN_WRONG_PLAN);
  const Owned<memplan_error> owned(error);
  const auto info = get<memplan_diagnostic_info>(memplan_error_get_diagnostic, error, 0U);
  CHECK(std::string(info.code) == "overlap");
  REQUIRE(info.tensor_count == 2);
  CHECK(std::string(info.tensors[0]) == "y");
}

TEST_CASE("a graph's index of a tensor leads to its placement") {
  const Owned<memplan_graph> graph = parse_yaml(
      "outputs: [y]\ntensors: {w: {bytes: 1, kind: external}, y: 1}\n"
      "ops: [{name: f, in: w, out: y}]");
  const Owned<memplan_plan> plan = plan_graphs({graph.get()});
  memplan_placement_id id = 9;
  expect(MEMPLAN_OK, memplan_plan_find_placement, plan.get(), 0U, graph.get(), 1U, &id);
  CHECK(id == id_of(plan, "y"));
  expect(MEMPLAN_NO_SUCH_TENSOR, memplan_plan_find_placement, plan.get(), 0U, graph.get(), 0U, &id);
}

TEST_CASE("an operator is given a body") {
  const Owned<memplan_graph> inner = parse_yaml("tensors: {t: 4096}\nops: [{name: g, out: t}]");
  const memplan_operator loop{.struct_size = sizeof loop, .name = "loop"};
  const memplan_body body{.struct_size = sizeof body, .graph = inner.get()};
  const memplan_graph_parts parts{.struct_size = sizeof parts,
                                  .operators = &loop,
                                  .operator_count = 1,
                                  .bodies = &body,
                                  .body_count = 1};
  const auto plan = plan_graphs({make<memplan_graph>(memplan_graph_create, &parts).get()});
  CHECK(info_of(plan).arena_bytes == 4096);
  CHECK(placed(plan, "t").role == MEMPLAN_ROLE_INNER);
}

TEST_CASE("strategies are compared") {
  const Owned<memplan_graph> owned_graph = parse_yaml(chain_yaml);
  memplan_graph* graph = owned_graph.get();
  const char* strategy = memplan_strategy_name(0);
  CHECK(memplan_strategy_name(1000) == nullptr);
  const memplan_compare_options options{.struct_size = sizeof options,
                                        .strategies = &strategy,
                                        .strategy_count = 1,
                                        .baseline = "no-reuse"};
  const auto comparison = make<memplan_comparison>(memplan_compare_graphs, &graph, 1U, &options);
  const auto info = get<memplan_comparison_info>(memplan_comparison_get_info, comparison.get());
  REQUIRE(info.trial_count == 2);
  for (std::uint64_t index = 0; index < info.trial_count; ++index) {
    const auto trial =
        get<memplan_trial_info>(memplan_comparison_get_trial, comparison.get(), index);
    CHECK(trial.error == nullptr);
    expect(MEMPLAN_OK, memplan_verify_graphs, &graph, 1U, trial.plan, nullptr);
  }
  for (const std::uint32_t format :
       {MEMPLAN_FORMAT_TEXT, MEMPLAN_FORMAT_JSON, MEMPLAN_FORMAT_CSV, MEMPLAN_FORMAT_HTML}) {
    check_mentions(bytes_from(memplan_comparison_export, comparison.get(), format), {"no-reuse"});
  }
}

TEST_CASE("a TFLite model takes its plan") {
  std::ostringstream contents;
  contents << std::ifstream("graphs/cnn.tflite", std::ios::binary).rdbuf();
  const std::string file = contents.str();
  const auto model = make<memplan_micro_model>(memplan_micro_model_parse, "cnn.tflite", file.data(),
                                               file.size(), nullptr, nullptr);
  const auto plan =
      plan_graphs({make<memplan_graph>(memplan_micro_model_graph, model.get()).get()});
  const std::string planned = bytes_from(memplan_micro_model_with_plan, model.get(), plan.get());
  expect(MEMPLAN_OK, memplan_verify_embedded, "a.tflite", planned.data(), planned.size(), nullptr,
         nullptr);
  expect(MEMPLAN_BAD_INPUT, memplan_verify_embedded, "a.tflite", file.data(), file.size(), nullptr,
         nullptr);
}

}  // namespace memplan::testing
