#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/random.hpp"
#include "memplan/exercise.hpp"
#include "model/graph_data.hpp"
#include "model/plan_data.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::ties_test {
namespace {

/// `old` is read after `new` is written, and `new` after that.
constexpr const char* read_later = R"({
  "inputs": ["old"], "outputs": ["new", "z"], "ties": {"new": "old"},
  "tensors": {"old": 1024, "new": 1024, "y": 256, "z": 1024},
  "ops": [{"name": "step", "in": ["old"], "out": ["new"], "inplace": {"new": "old"}},
          {"name": "change", "in": ["old", "new"], "out": ["y"]},
          {"name": "use", "in": ["y", "new"], "out": ["z"]}]})";

Graph chain(const std::string& input, const std::string& output, const std::string& ties = "") {
  return parse_graph(fmt::format(
      R"({{"name": "{1}-maker", "inputs": ["{0}"], "outputs": ["{1}"], "ties": {{{2}}},
          "tensors": {{"{0}": 512, "h": 2048, "{1}": 512}},
          "ops": [{{"name": "a", "in": ["{0}"], "out": ["h"]}},
                  {{"name": "b", "in": ["h"], "out": ["{1}"]}}]}})",
      input, output, ties));
}

bool runs_cleanly(const Plan& plan) {
  Arena arena(plan, Device::host());
  return error_of([&] { exercise(plan, arena); }) == "no error";
}

/// Nothing if the ties that were drawn break a rule.
std::optional<Graph> with_random_ties(const Graph& graph, Random& random) {
  if (graph.inputs().empty() || graph.outputs().empty()) return std::nullopt;
  detail::GraphData data = detail::GraphData::of(graph);
  for (std::uint64_t count = 1 + random.below(2); count > 0; --count) {
    data.ties.push_back({graph.outputs()[random.below(graph.outputs().size())],
                         graph[graph.inputs()[random.below(graph.inputs().size())]].name});
  }
  try {
    return std::move(data).into_graph();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

TEST_CASE("an output whose input is dead by then is written to its home") {
  const Plan made = plan_of(plan(chain("old", "new", R"("new": "old")")));
  CHECK(placement(made, "new").offset == placement(made, "old").offset);
  CHECK(made.graphs().front().copies.empty());
  CHECK(made.arena_bytes() == 512 + 2048);
  CHECK(made.is_optimal());
}

TEST_CASE("an output is copied after the last reader of its home, and then read there") {
  std::string notes;
  const Plan made = plan_of(
      plan(parse_graph(read_later), {.on_note = [&](std::string_view note) { notes += note; }}));
  const PlannedGraph& graph = made.graphs().front();
  REQUIRE(graph.copies.size() == 1);
  CHECK(graph.copies.front().after == 1);
  CHECK(graph.steps[2].inputs[1] == graph.copies.front().to);
  CHECK(placement(made, "new").offset == placement(made, "old").offset);
  CHECK(made.arena_bytes() == 2304);
  CHECK(plan_json(parse_plan(plan_json(made))) == plan_json(made));
  check_mentions(notes, {"copies 1024 bytes", "its input's place"});
}

TEST_CASE("a view of a copied output may be made from another view of it") {
  const Plan made = plan_of(plan(parse_graph(R"({
    "inputs": ["old"], "outputs": ["new", "y"], "ties": {"new": "old"},
    "tensors": {"old": 64, "new": 64, "y": 64,
                "v1": {"bytes": 64, "view_of": "new"}, "v2": {"bytes": 64, "view_of": "new"}},
    "ops": [{"name": "1", "in": ["old"], "out": ["new"]}, {"name": "2", "in": ["new"], "out": ["v1"]},
            {"name": "3", "in": ["v1"], "out": ["v2"]}, {"name": "4", "in": ["v2"], "out": ["y"]}]})")));
  CHECK(placement(made, "v2").offset == placement(made, "v1").offset);
  CHECK(runs_cleanly(made));
}

TEST_CASE("the verifier judges copies and homes") {
  const Graph graph = parse_graph(read_later);
  const detail::PlanData good = detail::PlanData::of(plan_of(plan(graph)));
  detail::PlanData broken = good;
  PlannedGraph& planned = broken.graphs.front();
  Copy& copy = planned.copies.front();
  SUBCASE("too early") { copy.after = 0; }
  SUBCASE("too late") { copy.after = 2; }
  SUBCASE("backwards") { std::swap(copy.from, copy.to); }
  SUBCASE("of another tensor") { copy.from = 0; }
  SUBCASE("twice") { planned.copies.push_back(Copy(copy)); }
  SUBCASE("left out") { planned.copies.clear(); }
  SUBCASE("onto itself") { planned.tensors[copy.from].offset = planned.tensors[copy.to].offset; }
  SUBCASE("read where it was") { planned.steps[2].inputs[1] = copy.from; }
  SUBCASE("another instance is called tied") { planned.tied.back().tensor = copy.from; }
  SUBCASE("the ties are not listed") { planned.tied.clear(); }
  SUBCASE("away from home") {
    planned.tensors[copy.to].offset = broken.arena_bytes;
    broken.arena_bytes += 1024;
  }
  CHECK_FALSE(verify(graph, Plan(broken)).empty());
}

TEST_CASE("a home outlives every other graph") {
  const std::vector graphs{chain("audio", "encoded", R"("encoded": "memory")"),
                           chain("memory", "logits"), chain("other", "result")};
  const Plan made = plan_of(plan(graphs, {.input_policy = InputPolicy::reuse}));
  const Bytes home = made[made.id_of("encoded", 0)].offset;
  CHECK(made[made.id_of("memory", 1)].offset == home);
  CHECK(made.arena_bytes() == 512 + 512 + 2048);
  CHECK(runs_cleanly(made));

  for (const std::size_t index : {1, 2}) {
    detail::PlanData broken = detail::PlanData::of(made);
    broken.graphs[index].tensors.back().offset = home;
    check_mentions(verify(graphs, Plan(broken)).at(0).message, {"home of 'memory'"});
    CHECK_FALSE(runs_cleanly(Plan(broken)));
  }
}

TEST_CASE("a home is not lent, even while it holds nothing") {
  const Graph graph = parse_graph(R"({
    "inputs": ["old"], "outputs": ["new"], "ties": {"new": "old"},
    "tensors": {"old": 512, "a": 256, "b": 256, "c": 256, "new": 512},
    "ops": [{"name": "1", "in": ["old"], "out": ["a"]}, {"name": "2", "in": ["a"], "out": ["b"]},
            {"name": "3", "in": ["b"], "out": ["c"]}, {"name": "4", "in": ["c"], "out": ["new"]}]})");
  const Plan made = plan_of(plan(graph));
  detail::PlanData lending = detail::PlanData::of(made);
  lending.graphs.front().tensors[2].offset = placement(made, "old").offset;
  check_mentions(verify(graph, Plan(lending)).at(0).message, {"'b' lies in the home of 'old'"});
}

TEST_CASE("a tie that cannot hold is refused, and a name that is only shared gets a note") {
  check_mentions(error_of([] { return plan(chain("old", "new", R"("new": "olde")")); }),
                 {"no graph", "'old'"});
  check_mentions(error_of([] { return chain("old", "new", R"("h": "old")"); }), {"not an output"});
  const auto load = [](const char* tie) {
    return error_of([&] { return parse_graph(read_later, {.ties = {tie}}); });
  };
  check_mentions(load("z=old"), {"only one output"});
  check_mentions(load("old=new"), {"matches no output", "new, z"});
  check_mentions(load("n*=old"), {"one * on each side"});

  std::string notes;
  const std::vector graphs{chain("audio", "encoded"), chain("encoded", "logits")};
  CHECK(plan(graphs, {.on_note = [&](std::string_view note) { notes += note; }}).plan);
  check_mentions(notes, {"`ties: encoded=encoded`"});
}

// `plan` throws if the verifier objects.
TEST_CASE("no random graph with ties gets an unsafe plan, or a bound that another order beats") {
  std::size_t copies = 0;
  std::size_t plans = 0;
  for (std::uint64_t seed = 0; seed < seed_count(4000); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Graph untied = random_graph(seed, 1 + random.below(12));
    if (random.below(4) == 0) untied = on_streams(untied, 2 + (seed % 2), seed);
    const std::optional<Graph> graph = with_random_ties(untied, random);
    if (!graph) continue;
    PlanOptions options{
        .alignment = Bytes{1} << random.below(9),
        .aliasing = random.below(3) > 0 ? Aliasing::all : Aliasing::views,
        .input_policy = random.below(2) > 0 ? InputPolicy::keep : InputPolicy::reuse,
        .effort = 0};
    try {
      const Plan given = plan_of(plan(*graph, options));
      REQUIRE(runs_cleanly(given));
      options.order = OrderPolicy::min_peak;
      const Plan chosen = plan_of(plan(*graph, options));
      REQUIRE(runs_cleanly(chosen));
      REQUIRE(chosen.lower_bound() <= given.arena_bytes());
      copies += given.graphs().front().copies.size();
      ++plans;
    } catch (const Error& error) {
      const std::string message = error.what();
      const bool is_about_tie = message.find("tie") != std::string::npos;
      REQUIRE_MESSAGE((error.kind() == ErrorKind::bad_input &&
                       (is_about_tie || message.find("pin") != std::string::npos)),
                      message);
    }
  }
  CHECK(plans > seed_count(4000) / 5);
  CHECK(copies > plans / 20);
}

}  // namespace memplan::testing::ties_test
