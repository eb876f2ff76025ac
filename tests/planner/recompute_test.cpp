#include <doctest/doctest.h>

#include <algorithm>

#include "base/random.hpp"
#include "memplan/convert.hpp"
#include "memplan/exercise.hpp"
#include "memplan/report.hpp"
#include "model/graph_data.hpp"
#include "model/plan_data.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::recompute_test {
namespace {

Graph skip() { return load_graph("../graphs/skip.yaml"); }

constexpr Bytes least_for_skip = Bytes{11} * 1024;

PlanOptions within(Bytes capacity) { return {.capacity = capacity, .recompute = true}; }

template <class Change>
Graph changed(const Graph& graph, Change change) {
  detail::GraphData data = detail::GraphData::of(graph);
  change(data);
  return std::move(data).into_graph();
}

/// The first violation of a plan that does not say which graph it was made for.
std::string judge(const Graph& graph, const Plan& made) {
  detail::PlanData data = detail::PlanData::of(made);
  data.graphs.front().fingerprint.clear();
  const std::vector<Violation> violations = verify(graph, Plan(data));
  return violations.empty() ? "safe" : violations.front().message;
}

bool runs_cleanly(const Plan& plan) {
  Arena arena(plan, Device::host());
  return error_of([&] { exercise(plan, arena); }) == "no error";
}

Recomputation costs_in(const Plan& plan) { return plan.recomputation().value_or(Recomputation()); }

/// Adds an operator after `reduce` that updates a tensor.
void add_update(detail::GraphData& graph, TensorId tensor) {
  graph.operators.insert(graph.operators.begin() + 3, {.name = "change", .updates = {tensor}});
}

}  // namespace

TEST_CASE("the cheapest rerun that fits is found, and proved to be") {
  const Plan made = plan_of(plan(skip(), within(least_for_skip)));
  CHECK(made.graphs().front().order == std::vector<std::uint32_t>{0, 1, 2, 3, 4, 0, 5});
  CHECK(made.arena_bytes() == least_for_skip);
  CHECK(costs_in(made).extra_cost_percent == 5);
  CHECK(costs_in(made).extra_cost_bound == 5);
  CHECK(costs_in(made).bytes_without == 15 * 1024);
  CHECK(made.is_optimal());
  CHECK(std::ranges::count(made.graphs().front().tensors, "early", &Placement::name) == 2);
  CHECK(plan_json(parse_plan(plan_json(made))) == plan_json(made));

  const Outcome less = plan(skip(), within(least_for_skip - 1));
  CHECK(less.fit == Fit::impossible);
  CHECK(less.lower_bound == least_for_skip);
  check_mentions(explain_no_fit(std::vector{skip()}, within(least_for_skip - 1), less).message,
                 {"Running operators again cannot"});
}

TEST_CASE("a graph that fits as it is gets no rerun") {
  const Plan made = plan_of(plan(skip(), within(1 << 20)));
  CHECK(made.graphs().front().order.size() == 6);
  CHECK(made.is_optimal());
  CHECK(made.lower_bound() <= least_for_skip);
}

TEST_CASE("a limit on the cost gives the least arena within it") {
  CHECK(plan_of(plan(skip(), {.recompute = true, .max_extra_cost = 5})).arena_bytes() ==
        least_for_skip);
  CHECK(plan_of(plan(skip(), {.recompute = true, .max_extra_cost = 4.9})).arena_bytes() ==
        15 * 1024);
  CHECK(plan(skip(), {.capacity = least_for_skip, .recompute = true, .max_extra_cost = 4}).fit ==
        Fit::impossible);
}

TEST_CASE("no rerun is paid for that leaves the arena as it is") {
  const Graph larger =
      parse_graph(R"({"name": "larger", "inputs": ["x"], "tensors": {"x": "15 KiB"}, "ops": []})");
  const Plan both =
      plan_of(plan(std::vector{skip(), larger}, {.recompute = true, .max_extra_cost = 100}));
  CHECK(both.arena_bytes() == 15 * 1024);
  CHECK(costs_in(both).extra_cost_percent == 0);
  CHECK(costs_in(plan_of(plan(skip(), {.recompute = true, .max_extra_cost = 1000})))
            .extra_cost_percent == 5);
}

TEST_CASE("a pinned tensor is made again at its pin") {
  const Graph graph = changed(skip(), [](detail::GraphData& data) { data.tensors[1].offset = 0; });
  CHECK(plan_of(plan(graph, within(least_for_skip))).arena_bytes() == least_for_skip);
}

TEST_CASE("recomputation needs an aim, one stream and no tie") {
  check_mentions(error_of([] { return plan(skip(), {.recompute = true}); }),
                 {"needs an aim", "`capacity`"});
  check_mentions(error_of([] { return plan(skip(), {.max_extra_cost = 1}); }), {"`recompute`"});
  check_mentions(error_of([] { return plan(on_streams(skip(), 3, 1), within(1)); }),
                 {"several streams"});
  const Graph tied = load_graph("../graphs/skip.yaml", {.ties = {"y=x"}});
  check_mentions(error_of([&] { return plan(tied, within(1)); }), {"ties"});
}

TEST_CASE("the verifier refuses a rerun that may give another result") {
  const Plan made = plan_of(plan(skip(), within(least_for_skip)));
  const auto with_first = [&](const Operator& change) {
    return changed(skip(), [&](detail::GraphData& graph) {
      graph.operators[0].type = change.type;
      graph.operators[0].may_recompute = change.may_recompute;
    });
  };
  check_mentions(judge(with_first({.may_recompute = false}), made),
                 {"'embed' runs again", "graph says so"});
  for (const char* type : {"aten.randn_like", "RandomNormal", "native_dropout", "normal"}) {
    check_mentions(judge(with_first({.type = type}), made), {"random"});
  }
  const Graph dearer =
      changed(skip(), [](detail::GraphData& graph) { graph.operators[0].cost = 105; });
  check_mentions(judge(dearer, made), {"add 52.50%", "says 5.00%"});
  detail::PlanData boastful = detail::PlanData::of(made);
  boastful.recomputation = {.extra_cost_percent = 5, .capacity = 1024};
  check_mentions(judge(skip(), Plan(boastful)), {"passes the capacity"});
}

TEST_CASE("nothing runs again after an update of what it reads or writes") {
  const Graph harmless =
      changed(skip(), [](detail::GraphData& graph) { add_update(graph, TensorId{2}); });
  const Plan made = plan_of(plan(harmless, within(least_for_skip)));
  const auto updating = [&](TensorId tensor, std::string_view name) {
    const Graph graph = changed(skip(), [&](detail::GraphData& data) { add_update(data, tensor); });
    CHECK_FALSE(plan(graph, within(least_for_skip)).plan);
    detail::PlanData data = detail::PlanData::of(made);
    data.graphs.front().steps[3].updates = {static_cast<std::uint32_t>(made.id_of(name))};
    return judge(graph, Plan(data));
  };
  check_mentions(updating(TensorId{0}, "x"), {"'embed (run 2)' uses 'x' after 'change'"});
  check_mentions(updating(TensorId{1}, "early"), {"'join'", "lacks the update by 'change'"});
}

TEST_CASE("a step that reads an instance which is gone is refused") {
  const Plan made = plan_of(plan(skip(), within(least_for_skip)));
  detail::PlanData data = detail::PlanData::of(made);
  data.graphs.front().steps.back().inputs[1] = static_cast<std::uint32_t>(made.id_of("early"));
  check_mentions(judge(skip(), Plan(data)), {"over 'early'", "'join' needs"});
  CHECK_FALSE(runs_cleanly(Plan(data)));
}

TEST_CASE("a rerun is not taken if it would keep one pinned tensor in another's place") {
  const Graph graph = changed(skip(), [](detail::GraphData& data) {
    data.tensors[0].offset = 0;
    data.tensors[4].offset = 0;
  });
  const Plan made = plan_of(
      plan(graph, {.input_policy = InputPolicy::reuse, .recompute = true, .max_extra_cost = 50}));
  CHECK(made.graphs().front().order.size() == 6);
}

TEST_CASE("operators that run once keep their order") {
  const Graph graph = parse_graph(R"({"outputs": ["y"], "tensors": {"a": 256, "b": 256, "y": 256},
    "ops": [{"name": "p", "out": ["a"], "recompute": false}, {"name": "q", "out": ["b"], "recompute": false},
            {"name": "r", "in": ["a", "b"], "out": ["y"]}]})");
  detail::PlanData data = detail::PlanData::of(plan_of(plan(graph)));
  std::swap(data.graphs.front().order[0], data.graphs.front().order[1]);
  std::swap(data.graphs.front().steps[0], data.graphs.front().steps[1]);
  check_mentions(judge(graph, Plan(data)), {"'q' runs before 'p'"});

  const Graph apart = changed(graph, [](detail::GraphData& own) { own.operators[1].stream = 1; });
  CHECK(plan_of(plan(apart)).graphs().front().steps[1].waits == std::vector<std::uint32_t>{0});
}

TEST_CASE("costs and single runs survive conversion and serializing") {
  const Graph measured =
      changed(skip(), [](detail::GraphData& graph) { graph.cost_basis = CostBasis::measured; });
  const Scratch scratch;
  const std::string wanted = plan_json(plan_of(plan(measured, within(least_for_skip))));
  check_mentions(wanted, {R"("cost_basis": "measured")"});
  for (const Graph& again :
       {deserialize_graph(serialize_graph(measured)),
        load_graph(scratch.write("skip.yaml", export_graph(measured, "skip.yaml")))}) {
    CHECK(plan_json(plan_of(plan(again, within(least_for_skip)))) == wanted);
  }
}

TEST_CASE("the search for reruns is repeatable, and can be stopped") {
  const Graph graph = load_graph("../graphs/resnet50_train.yaml");
  PlanOptions options{.effort = 0.01, .recompute = true, .max_extra_cost = 10};
  const Plan made = plan_of(plan(graph, options));
  CHECK(costs_in(made).cost_basis == CostBasis::bytes);
  CHECK(made.arena_bytes() < costs_in(made).bytes_without);
  options.threads = 3;
  CHECK(plan_json(plan_of(plan(graph, options))) == plan_json(made));

  options.effort = 1e9;
  options.on_progress = [](const Progress& progress) { return !progress.extra_cost_percent; };
  CHECK(runs_cleanly(plan_of(plan(graph, options))));
}

// `plan` throws if the verifier objects. The run is a second judge, which writes the real bytes.
TEST_CASE("no random graph gets an unsafe plan, or one below a bound, by recomputing") {
  std::uint64_t gains = 0;
  const std::uint64_t count = seed_count(1500);
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Graph graph = random_graph(seed, 1 + random.below(30));
    PlanOptions options{
        .aliasing = random.below(3) > 0 ? Aliasing::all : Aliasing::views,
        .input_policy = random.below(2) > 0 ? InputPolicy::keep : InputPolicy::reuse,
        .order = random.below(2) > 0 ? OrderPolicy::given : OrderPolicy::min_peak,
        .effort = 0,
        .recompute = true,
        .max_extra_cost = static_cast<double>(random.below(100))};
    const Plan least = plan_of(plan(graph, options));
    REQUIRE(runs_cleanly(least));
    REQUIRE(costs_in(least).extra_cost_percent <= options.max_extra_cost.value_or(0) + 1e-6);
    gains += costs_in(least).extra_cost_percent > 0 ? 1 : 0;

    options.max_extra_cost.reset();
    options.capacity = least.arena_bytes();
    const Outcome fitting = plan(graph, options);
    REQUIRE(fitting.fit != Fit::impossible);
    if (!fitting.plan) continue;
    REQUIRE(runs_cleanly(*fitting.plan));
    REQUIRE(costs_in(*fitting.plan).extra_cost_bound <= costs_in(least).extra_cost_percent + 1e-6);
  }
  CHECK(gains > count / 20);
}

}  // namespace memplan::testing::recompute_test
