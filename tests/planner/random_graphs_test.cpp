#include <doctest/doctest.h>

#include <string>

#include "base/random.hpp"
#include "memplan/exercise.hpp"
#include "model/plan_data.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::random_graphs_test {
namespace {

bool runs_cleanly(const Plan& plan) {
  Arena arena(plan, Device::host());
  return error_of([&] { exercise(plan, arena); }) == "no error";
}

/// Moves a tensor that takes part in no alias. Says whether there was one.
bool move_a_tensor(detail::PlanData& plan, const Graph& graph, Random& random) {
  std::vector<Placement>& tensors = plan.graphs[0].tensors;
  const std::size_t index = random.below(tensors.size());
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const bool is_involved = i == index || tensors[i].alias_of == index;
    if (tensors[i].alias != AliasKind::none && is_involved) return false;
  }
  for (const Tensor& tensor : graph.tensors()) {
    if (tensor.name == tensors[index].name && (tensor.offset || tensor.alignment > 1)) return false;
  }
  const Bytes room = (plan.arena_bytes - tensors[index].bytes) / plan.alignment;
  tensors[index].offset = plan.alignment * random.below(room + 1);
  return true;
}

PlanOptions random_options(Random& random) {
  return {.alignment = Bytes{1} << random.below(9),
          .aliasing = random.below(3) > 0 ? Aliasing::all : Aliasing::views,
          .input_policy = random.below(2) > 0 ? InputPolicy::keep : InputPolicy::reuse,
          .order = random.below(4) > 0 ? OrderPolicy::given : OrderPolicy::min_peak,
          .effort = random.below(2) > 0 ? 0 : 1e-4,
          .seed = random.below(100)};
}

}  // namespace

// `plan` throws if the verifier objects. The run is a second judge, which writes the real bytes.
TEST_CASE("no random graph gets an unsafe plan") {
  const std::vector<std::string> strategies = strategy_names();
  for (std::uint64_t seed = 0; seed < seed_count(10'000); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Graph graph = random_graph(seed, 1 + random.below(24));
    PlanOptions options = random_options(random);
    if (random.below(4) == 0) {
      graph = on_streams(graph, 2 + (seed % 3), seed);
    } else if (random.below(2) == 0) {
      options.strategy = strategies[random.below(strategies.size())];
    }
    REQUIRE(runs_cleanly(plan_of(plan(graph, options))));
  }
}

TEST_CASE("every strategy's plan of a random graph verifies and runs") {
  for (std::uint64_t seed = 0; seed < seed_count(400); ++seed) {
    const Graph graph = random_graph(seed, seed % 25);
    for (const std::string& strategy : strategy_names()) {
      CAPTURE(seed);
      CAPTURE(strategy);
      const Plan made = plan_of(
          plan(graph, {.strategy = strategy,
                       .alignment = seed % 3 == 0 ? 16 : 256,
                       .aliasing = seed % 7 == 0 ? Aliasing::views : Aliasing::all,
                       .input_policy = seed % 2 == 0 ? InputPolicy::keep : InputPolicy::reuse}));
      REQUIRE(verify(graph, made).empty());
      REQUIRE(made.lower_bound() <= made.arena_bytes());
      REQUIRE(runs_cleanly(made));
    }
  }
}

TEST_CASE("the verifier and a real run agree on plans that are broken at random") {
  std::size_t unsafe_count = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed, 10);
    detail::PlanData contents = detail::PlanData::of(
        plan_of(plan(graph, {.strategy = "largest-first", .aliasing = Aliasing::views})));
    Random random(seed);
    if (!move_a_tensor(contents, graph, random)) continue;
    const Plan moved(contents);
    const bool is_safe = verify(graph, moved).empty();
    REQUIRE(is_safe == runs_cleanly(moved));
    if (!is_safe) ++unsafe_count;
  }
  CHECK(unsafe_count > 200);
}

}  // namespace memplan::testing::random_graphs_test
