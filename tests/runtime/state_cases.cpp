// Exercising plans of several graphs that keep state.

#include "exercise_support.hpp"

namespace memplan::testing {
namespace {

TEST_CASE("state is written once, at its largest size, and survives every graph") {
  const ExerciseReport report = run(buckets());
  CHECK(report.state_tensors == 1);
  CHECK(report.tensors == 5);
  CHECK(report.bytes_written == 64 + 3 * 16);
}

TEST_CASE("a graph may not overwrite state that it does not have") {
  detail::PlanData data = buckets();
  tensor(data, "y").offset = 8;
  SUBCASE("after the graphs that have it") {}
  SUBCASE("before them") { std::swap(data.graphs.front(), data.graphs.back()); }
  check_unsafe(data, {"graph 'stateless':", "'kv' (state of graph 'large') is still needed",
                      "'y' overwrote it in operator 'attend'"});
}

TEST_CASE("a small bucket may not use the rest of its state's home") {
  detail::PlanData data = buckets();
  data.graphs[0].tensors[0].offset = 32;
  data.graphs[1].name = "small";
  data.graphs[0].dims = {{"batch", 1}};
  data.graphs[1].dims = {{"batch", 2}};
  check_unsafe(
      data, {"graph 'small' at batch=1:", "'kv' (state of graph 'small' at batch=2)", "byte 32 "});
}

TEST_CASE("state is the same only if both its name and its offset are") {
  detail::PlanData data = buckets();
  Placement& state = data.graphs[0].tensors[1];
  SUBCASE("another offset") {
    state.offset = data.arena_bytes;
    data.arena_bytes += state.bytes;
    CHECK(run(data).state_tensors == 2);
  }
  SUBCASE("another name") {
    state.name = "rng";
    check_unsafe(data, {"'rng' is still needed", "'kv' (state of graph 'large') overwrote it"});
  }
}

}  // namespace
}  // namespace memplan::testing
