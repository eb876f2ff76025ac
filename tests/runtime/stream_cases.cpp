// Exercising graphs on several streams.

#include "exercise_support.hpp"

namespace memplan::testing {
namespace {

TEST_CASE("a graph on two streams runs in several interleavings, and is counted once") {
  const ExerciseReport report = run(two_streams());
  CHECK(report.interleavings >= 3);
  CHECK(report.steps == 5);
  CHECK(report.tensors == 6);
  CHECK(report.bytes_written == report.interleavings * 96);
  CHECK(run(two_streams()).interleavings == report.interleavings);
  CHECK(run(chain(100)).interleavings == 1);
}

TEST_CASE("streams may share bytes only across a wait") {
  detail::PlanData data = two_streams();
  tensor(data, "d").offset = tensor(data, "a").offset;
  check_unsafe(data, {"is still needed", "'a'", "'d'", "overwrote it", "byte 16 "});
  data.graphs[0].steps[3].waits = {1};
  CHECK(run(data).steps == 5);
}

TEST_CASE("a read needs a wait for its write, though an earlier interleaving left the pattern") {
  detail::PlanData data = two_streams();
  data.graphs[0].steps[4].waits.clear();
  check_unsafe(data, {"'d' is needed in operator 'join' before"});
}

TEST_CASE("operators that may run at once may not share a workspace") {
  const detail::PlanData data =
      plan_data({{.name = "f:workspace", .bytes = 16, .role = Role::workspace},
                 {.name = "g:workspace", .bytes = 16, .role = Role::workspace}},
                {{.name = "f", .outputs = {0}}, {.name = "g", .outputs = {1}, .stream = 1}});
  check_unsafe(data, {"'f:workspace' is still needed", "'g:workspace' overwrote it"});
}

TEST_CASE("a read and an update on different streams need a wait") {
  detail::PlanData data =
      plan_data({{.name = "kv", .bytes = 16, .role = Role::state}},
                {{.name = "read", .inputs = {0}}, {.name = "append", .updates = {0}, .stream = 1}});
  check_unsafe(data, {"'kv' is needed in operator 'read'", "update"});
  data.graphs[0].steps[1].waits = {0};
  CHECK(run(data).bytes_written == 16);
}

TEST_CASE("a wait must be for an earlier step") {
  for (const std::uint32_t awaited : {2U, 3U, 1000U}) {
    detail::PlanData data = two_streams();
    data.graphs[0].steps[2].waits = {awaited};
    check_unsafe(data, {"operator 'h'", "does not come before it"});
  }
}

}  // namespace
}  // namespace memplan::testing
