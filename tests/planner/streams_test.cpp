#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "lower/lower.hpp"
#include "model/graph_data.hpp"
#include "model/plan_data.hpp"
#include "model/problem_data.hpp"
#include "pack/streams/concurrent_bound.hpp"
#include "schedule/dependencies.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::streams_test {
namespace {

/// For each operator of a graph in its listed order, those that must finish before it starts.
std::vector<std::vector<std::uint32_t>> prerequisites(const Graph& graph) {
  std::vector<std::vector<std::uint32_t>> needed(graph.operators().size());
  for (const Dependency& edge : find_dependencies(graph, StorageMap(graph)))
    needed[edge.after].push_back(edge.before);
  std::map<std::uint32_t, std::uint32_t> last_on_stream;
  for (std::uint32_t op = 0; op < needed.size(); ++op) {
    const auto [last, is_first] = last_on_stream.try_emplace(graph.operators()[op].stream, op);
    if (!is_first) needed[op].push_back(std::exchange(last->second, op));
  }
  return needed;
}

/// Tracks whose value each byte holds, while operators start and finish in a random legal order.
class Simulation {
 public:
  Simulation(const Graph& graph, const Plan& plan)
      : needed_(prerequisites(graph)), planned_(plan.graphs()[0]), owners_(plan.arena_bytes()) {}

  bool run(Random& random) {
    for (std::uint32_t i = 0; i < planned_.tensors.size(); ++i) {
      const Role role = planned_.tensors[i].role;
      if (role == Role::input || role == Role::input_output || role == Role::state) write(i);
    }
    std::vector<int> events_done(needed_.size());
    for (std::size_t left = 2 * needed_.size(); left > 0;) {
      const std::size_t op = random.below(needed_.size());
      const auto is_finished = [&](std::size_t other) { return events_done[other] == 2; };
      if (is_finished(op) || !std::ranges::all_of(needed_[op], is_finished)) continue;
      if (!(events_done[op]++ == 0 ? start(planned_.steps[op]) : finish(planned_.steps[op])))
        return false;
      --left;
    }
    for (std::uint32_t i = 0; i < planned_.tensors.size(); ++i) {
      const Role role = planned_.tensors[i].role;
      if (role != Role::intermediate && role != Role::workspace && !is_intact(i)) return false;
    }
    return true;
  }

 private:
  bool start(const Step& step) {
    const bool has_inputs = are_intact(step.inputs) && are_intact(step.updates);
    for (const std::uint32_t output : step.outputs) write(output);
    return has_inputs;
  }

  [[nodiscard]] bool finish(const Step& step) const {
    std::vector<std::uint32_t> kept = step.inputs;
    for (const std::uint32_t output : step.outputs) {
      if (planned_.tensors[output].alias == AliasKind::in_place)
        std::erase(kept, planned_.tensors[output].alias_of);
    }
    return are_intact(kept) && are_intact(step.updates) && are_intact(step.outputs);
  }

  void write(std::uint32_t index) {
    const Placement& tensor = planned_.tensors[index];
    if (tensor.alias != AliasKind::view)
      std::ranges::fill(std::span(owners_).subspan(tensor.offset, tensor.bytes), index);
  }

  [[nodiscard]] bool is_intact(std::uint32_t index) const {
    const Placement& tensor = planned_.tensors[index];
    while (planned_.tensors[index].alias == AliasKind::view)
      index = planned_.tensors[index].alias_of;
    const auto bytes = std::span(owners_).subspan(tensor.offset, tensor.bytes);
    return std::ranges::count(bytes, index) == std::ssize(bytes);
  }

  [[nodiscard]] bool are_intact(const std::vector<std::uint32_t>& tensors) const {
    return std::ranges::all_of(tensors, [&](std::uint32_t index) { return is_intact(index); });
  }

  std::vector<std::vector<std::uint32_t>> needed_;
  const PlannedGraph& planned_;
  std::vector<std::uint32_t> owners_;
};

bool survives_interleavings(const Graph& graph, const Plan& plan) {
  Random random(0);
  for (int round = 0; round < 8; ++round) {
    if (!Simulation(graph, plan).run(random)) return false;
  }
  return true;
}

/// The optimum of a graph that has only plain tensors, from reachability alone.
class BruteForce {
 public:
  explicit BruteForce(const Graph& graph) : graph_(graph), offsets_(graph.tensors().size()) {
    const auto needed = prerequisites(graph);
    std::vector<std::uint64_t> before(needed.size());
    users_.resize(offsets_.size());
    before_writer_.resize(offsets_.size());
    for (std::size_t i = 0; i < needed.size(); ++i) {
      for (const std::uint32_t other : needed[i]) before[i] |= before[other] | (1ULL << other);
      for (const TensorId id : graph.operators()[i].inputs) users_[index_of(id)] |= 1ULL << i;
      for (const TensorId id : graph.operators()[i].outputs) {
        users_[index_of(id)] |= 1ULL << i;
        before_writer_[index_of(id)] = before[i];
      }
    }
    for (const TensorId id : graph.outputs()) users_[index_of(id)] = ~0ULL;
  }

  Bytes optimum(Bytes arena = 0) {
    if (arena >= best_) return best_;
    if (std::ranges::count(offsets_, std::optional<Bytes>()) == 0) best_ = arena;
    for (std::size_t tensor = 0; tensor < offsets_.size(); ++tensor) {
      if (offsets_[tensor]) continue;
      Bytes offset = 0;
      while (collides(tensor, offset)) ++offset;
      offsets_[tensor] = offset;
      optimum(std::max(arena, offset + graph_.tensors()[tensor].bytes));
      offsets_[tensor].reset();
    }
    return best_;
  }

 private:
  [[nodiscard]] bool collides(std::size_t a, Bytes offset) const {
    for (std::size_t b = 0; b < offsets_.size(); ++b) {
      const std::optional<Bytes> other = offsets_[b];
      const bool are_apart =
          (users_[a] & ~before_writer_[b]) == 0 || (users_[b] & ~before_writer_[a]) == 0;
      if (other && !are_apart && *other < offset + graph_.tensors()[a].bytes &&
          offset < *other + graph_.tensors()[b].bytes)
        return true;
    }
    return false;
  }

  const Graph& graph_;
  std::vector<std::optional<Bytes>> offsets_;
  std::vector<std::uint64_t> users_;
  std::vector<std::uint64_t> before_writer_;
  Bytes best_ = max_bytes;
};

Graph tiny_graph(std::uint64_t seed) {
  Random random(seed);
  GraphBuilder builder;
  constexpr std::size_t count = 6;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = std::to_string(i);
    Operator op{.name = name, .outputs = {builder.add_tensor({name, 1 + random.below(5)})}};
    for (std::size_t reads = i == 0 ? 0 : random.below(3); reads > 0; --reads)
      op.inputs.push_back(id_at<TensorId>(random.below(i)));
    builder.add_operator(std::move(op));
  }
  builder.add_output(id_at<TensorId>(count - 1));
  return on_streams(builder.build(), 2 + (seed % 3), seed);
}

/// Each operator reads two of the last three results.
Graph tangle(std::uint64_t seed) {
  Random random(seed);
  GraphBuilder builder;
  for (std::size_t i = 0; i < 600; ++i) {
    const std::string name = std::to_string(i);
    Operator op{.name = name, .outputs = {builder.add_tensor({name, 1 + random.below(99)})}};
    for (int read = 0; read < 2 && i > 0; ++read)
      op.inputs.push_back(id_at<TensorId>(i - 1 - random.below(std::min<std::size_t>(i, 3))));
    builder.add_operator(std::move(op));
  }
  return on_streams(builder.build(), 3, seed);
}

Bytes heaviest_clique(const StreamConflicts& conflicts, std::vector<std::uint32_t> members) {
  Bytes heaviest = 0;
  while (!members.empty()) {
    const std::uint32_t last = members.back();
    members.pop_back();
    std::vector<std::uint32_t> around;
    std::ranges::copy_if(members, std::back_inserter(around),
                         [&](std::uint32_t other) { return conflicts.conflict(last, other); });
    heaviest = std::max(heaviest, conflicts.item(last).size + heaviest_clique(conflicts, around));
  }
  return heaviest;
}

constexpr const char* download = R"(
inputs: [x]
outputs: [c]
tensors: {x: 256, a: 768, b: 512, c: 768}
ops:
  - {name: f, in: x, out: a}
  - {name: download, in: a, stream: 7}
  - {name: g, in: x, out: b}
  - {name: k, in: b, out: c, after: [download, f]}
  - {name: log, in: c, after: download}
)";

}  // namespace

TEST_CASE("plans for several streams survive interleavings that catch plans for one") {
  std::size_t caught = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const Graph serial = random_graph(seed, 4 + (seed % 24));
    const Graph graph = on_streams(serial, 2 + (seed % 3), seed);
    const char* strategy = seed % 4 == 0 ? "largest-first" : "auto";
    REQUIRE(survives_interleavings(graph,
                                   plan_of(plan(graph, {.strategy = strategy, .effort = 0.001}))));
    REQUIRE(plan(graph, {.order = OrderPolicy::min_peak, .effort = 0}).best_arena <=
            plan(graph, {.effort = 0}).best_arena);

    const Plan naive = plan_of(plan(serial, {.effort = 0}));
    if (survives_interleavings(graph, naive)) continue;
    ++caught;
    detail::PlanData unlabelled = detail::PlanData::of(naive);
    unlabelled.graphs[0].fingerprint.clear();
    unlabelled.graphs[0].steps.clear();
    REQUIRE_FALSE(verify(graph, Plan(unlabelled)).empty());
  }
  CHECK(caught > 150);
}

TEST_CASE("tiny graphs on several streams reach the optimum, and prove it") {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    const Graph graph = tiny_graph(seed);
    const Bytes optimum = BruteForce(graph).optimum();
    const Outcome outcome = plan(graph, {.alignment = 1});
    REQUIRE(outcome.best_arena == optimum);
    REQUIRE(outcome.packing_bound == optimum);
    REQUIRE(outcome.lower_bound <= optimum);
    REQUIRE(plan(graph, {.alignment = 1, .effort = 0}).lower_bound <= optimum);
  }
}

TEST_CASE("the bound is the heaviest set of buffers that all conflict, also far from the peak") {
  int raised = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Graph graph = tangle(seed);
    const Problem problem = lower({graph, given_order(graph)}, {.alignment = 1}).problem;
    const Instance instance = make_instance(problem, 1);
    const StreamLifetimes lifetimes =
        detail::ProblemData::of(problem).streams.value_or(StreamLifetimes());
    const StreamConflicts conflicts(instance, lifetimes);
    std::vector<std::uint32_t> all(instance.items.size());
    std::iota(all.begin(), all.end(), 0);
    std::uint64_t steps = 0;
    const Bytes bound = heaviest_conflicting_set(conflicts, conflicts.first_fit(all, steps), 0,
                                                 WorkBudget(1U << 30U));
    REQUIRE(bound == heaviest_clique(conflicts, all));
    raised += bound > concurrent_lower_bound(conflicts) ? 1 : 0;
  }
  CHECK(raised > 10);
}

TEST_CASE("a plan lists just the waits that it needs, and verify holds it to them") {
  const Graph graph = graph_from_yaml(download);
  const Scratch scratch;
  save_plan(plan_of(plan(graph)), scratch.path("plan.json"));
  detail::PlanData stored = detail::PlanData::of(load_plan(scratch.path("plan.json")));
  CHECK(stored.arena_bytes == 1536);
  std::vector<std::vector<std::uint32_t>> waits;
  for (const Step& step : stored.graphs[0].steps) waits.push_back(step.waits);
  CHECK(waits == std::vector<std::vector<std::uint32_t>>{{}, {0}, {}, {1}, {}});

  stored.graphs[0].steps[3].waits.clear();
  check_mentions(verify(graph, Plan(stored)).at(0).message, {"'k'", "'download'", "wait"});
}

TEST_CASE("a small result never holds a large input's bytes against another stream") {
  const Graph graph = graph_from_yaml(R"(
tensors: {a: 1024, y: 256, z: 768}
ops:
  - {name: f, out: a}
  - {name: g, in: a, out: y, inplace: {y: a}}
  - {name: h, in: y}
  - {name: k, out: z, stream: 1, after: g}
)");
  CHECK(plan(graph).best_arena <= plan(graph, {.aliasing = Aliasing::views}).best_arena);
}

TEST_CASE("pins that only one order keeps apart are refused") {
  const Graph graph = graph_from_yaml(
      "tensors: {a: {bytes: 8, offset: 0}, b: {bytes: 8, offset: 0}}\n"
      "ops: [{name: f, out: a}, {name: g, out: b, stream: 1}]");
  check_mentions(error_of([&] { static_cast<void>(plan(graph)); }), {"'a'", "'b'", "stream"});
}

}  // namespace memplan::testing::streams_test
