// Exercising graphs that list their operators.

#include "exercise_support.hpp"

namespace memplan::testing {
namespace {

/// `relu` overwrites the second half of h through a view of a view, which no operator outputs.
detail::PlanData with_aliases() {
  return plan_data({{.name = "h", .bytes = 100, .offset = 3},
                    view_of(2, {.name = "half", .bytes = 50, .offset = 53}),
                    view_of(0, {.name = "flat", .bytes = 100, .offset = 3}),
                    in_place_of(1, {.name = "y", .bytes = 50, .offset = 53, .role = Role::output})},
                   {{.name = "make", .outputs = {0}},
                    {.name = "reshape", .inputs = {0}, .outputs = {2}},
                    {.name = "relu", .inputs = {1, 1}, .outputs = {3}}});
}

TEST_CASE("a safe plan runs, and the report counts its work") {
  const ExerciseReport report = run(chain(100));
  CHECK(report.steps == 2);
  CHECK(report.tensors == 3);
  CHECK(report.bytes_written == 300);
  // Two tensors in each operator, then the input and the output.
  CHECK(report.bytes_checked == 700);
}

TEST_CASE("an empty arena runs") {
  const ExerciseReport report = run(chain(0));
  CHECK(report.steps == 2);
  CHECK(report.bytes_written == 0);
  CHECK(run({}).tensors == 0);
}

TEST_CASE("an arena with a large base alignment is usable to its last byte") {
  detail::PlanData data = chain(1001);
  data.base_alignment = 1 << 16;
  CHECK(run(data).bytes_written == 3003);
}

TEST_CASE("an output may not overlap its operator's input") {
  detail::PlanData data = chain(100);
  data.graphs[0].name = "net";
  tensor(data, "y").offset = 199;
  check_unsafe(data, {"graph 'net'", "'h' is still needed in operator 'second'",
                      "'y' overwrote it in operator 'second'", "byte 199 "});
}

TEST_CASE("an input's bytes may be reused only if the plan says so") {
  detail::PlanData data = chain(100);
  tensor(data, "y").offset = 0;
  check_unsafe(data, {"'x' is still needed at the end", "'y' overwrote it in operator 'second'"});
  data.input_policy = InputPolicy::reuse;
  CHECK(run(data).steps == 2);
  for (const Role role : {Role::state, Role::input_output}) {
    tensor(data, "x").role = role;
    check_unsafe(data, {"'x' is still needed at the end"});
  }
}

TEST_CASE("inputs and state may not overlap") {
  detail::PlanData data = chain(100);
  data.graphs[0].tensors.push_back({.name = "kv", .bytes = 8, .offset = 40, .role = Role::state});
  check_unsafe(data,
               {"'x' is still needed at the start of the run", "'kv' overwrote it at the start"});
}

TEST_CASE("a workspace and an updated tensor are live in their operator") {
  detail::PlanData data = plan_data(
      {{.name = "sum", .bytes = 16, .offset = 0},
       {.name = "out", .bytes = 16, .offset = 16},
       {.name = "add:workspace", .bytes = 16, .offset = 32, .role = Role::workspace}},
      {{.name = "zero", .outputs = {0}}, {.name = "add", .outputs = {1, 2}, .updates = {0}}});
  CHECK(run(data).bytes_written == 48);
  tensor(data, "add:workspace").offset = 16;
  check_unsafe(data, {"'out' is still needed", "'add:workspace' overwrote it"});
  tensor(data, "add:workspace").offset = 0;
  check_unsafe(data, {"'sum' is still needed", "'add:workspace' overwrote it"});
}

TEST_CASE("the first damage is reported, and blamed on the latest write") {
  const detail::PlanData data =
      plan_data({{.name = "victim", .bytes = 100, .offset = 100},
                 {.name = "early", .bytes = 10, .offset = 150},
                 {.name = "late", .bytes = 10, .offset = 150},
                 {.name = "low", .bytes = 10, .offset = 0, .role = Role::output},
                 {.name = "after", .bytes = 200, .offset = 0}},
                {{.name = "a", .outputs = {0, 3}},
                 {.name = "b", .outputs = {1}},
                 {.name = "c", .outputs = {2}},
                 {.name = "d", .inputs = {0}},
                 {.name = "e", .outputs = {4}}});
  check_unsafe(data, {"'victim' is still needed in operator 'd'",
                      "'late' overwrote it in operator 'c'", "byte 150 "});
}

TEST_CASE("views are read but not written, and an output may take its input's place") {
  CHECK(run(with_aliases()).bytes_written == 150);
}

TEST_CASE("an input that was overwritten in place may not be read again") {
  detail::PlanData data = with_aliases();
  SUBCASE("later") {
    tensor(data, "flat").role = Role::output;
    check_unsafe(data, {"'flat' (a view of 'h') is still needed at the end", "'y' overwrote"});
  }
  SUBCASE("under another name") {
    data.graphs[0].steps[2].inputs = {1, 0};
    check_unsafe(data, {"'h' is still needed in operator 'relu'", "'y' overwrote"});
  }
}

TEST_CASE("an input is checked before it is overwritten in place") {
  detail::PlanData data = with_aliases();
  data.graphs[0].tensors.push_back({.name = "stray", .bytes = 1, .offset = 60});
  data.graphs[0].steps[1] = {.name = "other", .outputs = {4}};
  check_unsafe(data, {"'half' (a view of 'h') is still needed", "'stray' overwrote"});
}

TEST_CASE("only the output that is in place may overwrite the input") {
  detail::PlanData data = with_aliases();
  tensor(data, "y").bytes = 10;
  data.graphs[0].tensors.push_back({.name = "mask", .bytes = 10, .offset = 90});
  data.graphs[0].steps[2].outputs = {3, 4};
  check_unsafe(data, {"'half' (a view of 'h') is still needed", "'mask' overwrote"});
}

TEST_CASE("a view must lie inside its storage") {
  detail::PlanData data = with_aliases();
  tensor(data, "flat").offset = 2;
  check_unsafe(data, {"'flat' (a view of 'h') lies outside"});
}

TEST_CASE("a read before its write fails, even if an earlier run left the pattern there") {
  detail::PlanData data = chain(100);
  const Plan safe(data);
  Arena arena(safe, device_under_test());
  exercise(safe, arena);
  std::swap(data.graphs[0].steps[0], data.graphs[0].steps[1]);
  check_fails([&] { return exercise(Plan(data), arena); }, ErrorKind::wrong_plan,
              {"'h' is needed in operator 'second' before"});
}

TEST_CASE("every graph of a plan runs") {
  detail::PlanData data = chain(100);
  data.graphs.push_back(chain(50).graphs[0]);
  data.graphs[1].name = "small";
  const ExerciseReport report = run(data);
  CHECK(report.steps == 4);
  CHECK(report.tensors == 6);
  CHECK(report.bytes_written == 450);
  tensor(data, "h").offset = 49;
  check_unsafe(data, {"graph 'small'", "'x' is still needed", "'h' overwrote"});
}

TEST_CASE("another plan's arena is refused") {
  Arena arena(Plan(chain(10)), device_under_test());
  check_fails([&] { return exercise(Plan(chain(100)), arena); }, ErrorKind::bad_input,
              {"30 bytes", "300"});
}

}  // namespace
}  // namespace memplan::testing
