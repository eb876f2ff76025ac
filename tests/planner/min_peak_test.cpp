#include "schedule/min_peak/min_peak.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "base/arithmetic.hpp"
#include "lower/lower.hpp"
#include "schedule/dependencies.hpp"
#include "schedule/min_peak/improve.hpp"
#include "schedule/min_peak/lightest_cut.hpp"
#include "schedule/min_peak/progress.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::min_peak_test {
namespace {

Assumptions options_for(std::uint64_t seed) {
  return {.alignment = seed % 2 == 0 ? Bytes{256} : Bytes{1},
          .aliasing = seed % 5 == 0 ? Aliasing::views : Aliasing::all,
          .input_policy = seed % 3 == 0 ? InputPolicy::reuse : InputPolicy::keep};
}

Bytes peak_load(const Graph& graph, const Order& order, const Assumptions& options) {
  const Problem problem = lower({graph, order}, options).problem;
  std::vector<Bytes> loads(order.size() + 2);
  for (const Buffer& buffer : problem.buffers()) {
    for (Time tick = buffer.lower; tick < buffer.upper; ++tick) {
      loads.at(static_cast<std::size_t>(tick)) += align_up(buffer.bytes, options.alignment);
    }
  }
  return std::ranges::max(loads);
}

Order best_order(const Graph& graph, const Assumptions& options, double effort = 1) {
  const auto measure = [&](const Order& order) { return peak_load_of({graph, order}, options); };
  return min_peak_order(graph, given_order(graph), options,
                        {.peak_load = measure, .effort = effort});
}

bool respects(const Order& order, const std::vector<Dependency>& dependencies) {
  const std::vector<std::uint32_t> positions = ordering::positions_in(order);
  return std::ranges::all_of(dependencies, [&](Dependency edge) {
    return positions[edge.before] < positions[edge.after];
  });
}

bool is_runnable(const Graph& graph, const Order& order) {
  return std::ranges::is_permutation(order, given_order(graph)) &&
         respects(order, find_dependencies(graph, StorageMap(graph)));
}

/// The least of `measure` over every runnable permutation.
template <class Measure>
auto brute_force(const Graph& graph, const Measure& measure) {
  const std::vector<Dependency> dependencies = find_dependencies(graph, StorageMap(graph));
  auto least = measure(given_order(graph));
  Order order(graph.operators().size());
  std::iota(order.begin(), order.end(), 0);
  do {
    if (respects(order, dependencies)) least = std::min(least, measure(order));
  } while (std::ranges::next_permutation(order).found);
  return least;
}

TEST_CASE("min-peak: tiny graphs agree with brute force") {
  int improved = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const Graph graph = testing::random_graph(seed, 1 + (seed % 7));
    const Assumptions options = options_for(seed);
    const auto peak = [&](const Order& order) { return peak_load(graph, order, options); };
    const Order given = given_order(graph);
    const Order order = best_order(graph, options);
    REQUIRE(is_runnable(graph, order));
    CHECK(peak(order) == brute_force(graph, peak));
    if (order != given) ++improved;
  }
  CHECK(improved > 20);
}

TEST_CASE("min-peak: the search of a region and the cut are exact") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    const Graph graph = testing::random_graph(seed, 6);
    Assumptions options = options_for(seed);
    WorkBudget budget(1'000'000);

    ordering::Workload workload = ordering::make_workload(graph, options);
    const auto peak = [&](const Order& order) { return ordering::peak_of(workload, order).load; };
    CHECK(peak(ordering::improve(workload, given_order(graph), budget)) ==
          brute_force(graph, peak));

    options.aliasing = Aliasing::views;
    workload = ordering::make_workload(graph, options);
    const auto pivot = static_cast<std::uint32_t>(seed % 6);
    const auto load_at_pivot = [&](const Order& order) {
      return ordering::loads_of(workload, order)[ordering::positions_in(order)[pivot]];
    };
    const Order cut = ordering::lightest_cut(workload, pivot, budget).value_or(Order());
    REQUIRE(is_runnable(graph, cut));
    CHECK(load_at_pivot(cut) == brute_force(graph, load_at_pivot));
  }
}

TEST_CASE("min-peak: an order is runnable, repeatable, and changed only for the better") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Graph graph = testing::random_graph(seed, 10 * seed);
    const Assumptions options = options_for(seed);
    const Order given = given_order(graph);
    for (const double effort : {0.0, 0.02}) {
      const Order order = best_order(graph, options, effort);
      REQUIRE(is_runnable(graph, order));
      CHECK(order == best_order(graph, options, effort));
      if (order != given) {
        CHECK(peak_load(graph, order, options) < peak_load(graph, given, options));
      }
    }
  }
}

TEST_CASE("min-peak: an order is found in which the pins do not collide") {
  // No order has a lower peak than the given one, so only the pins speak for another.
  const std::string tensors =
      "tensors: {a: {bytes: 8, offset: 0}, b: {bytes: 8, offset: 0}, big: 4096}\n";
  const Graph graph = testing::graph_from_yaml(tensors + R"(ops:
  - {name: write_a, out: a}
  - {name: write_b, out: b}
  - {name: read_a, in: a}
  - {name: read_b, in: b}
  - {name: last, out: big, after: [read_a, read_b]})");
  const PlanOptions reordering{.order = OrderPolicy::min_peak};
  CHECK_THROWS_AS(static_cast<void>(plan(graph)), Error);
  CHECK(plan(graph, reordering).best_arena == 4096);
  CHECK(plan(std::vector{graph, graph}, reordering).best_arena == 4096);

  const Graph hopeless = testing::graph_from_yaml(
      tensors + "ops: [{name: f, out: a}, {name: g, out: b}, {name: h, in: [a, b], out: big}]");
  testing::check_mentions(testing::error_of([&] { static_cast<void>(plan(hopeless, reordering)); }),
                          {"'a'", "'b'", "pinned"});
}

TEST_CASE("min-peak: thousands of branches run one at a time") {
  constexpr std::size_t branch_count = 3000;
  GraphBuilder builder;
  const TensorId input = builder.add_tensor({.name = "x", .bytes = 10});
  builder.add_input(input);
  std::vector<TensorId> results;
  for (std::size_t i = 0; i < branch_count; ++i) {
    const std::string name = std::to_string(i);
    results.push_back(builder.add_tensor({.name = name, .bytes = 100}));
    builder.add_operator({.name = "write" + name, .inputs = {input}, .outputs = {results[i]}});
  }
  for (std::size_t i = 0; i < branch_count; ++i) {
    builder.add_operator({.name = "read" + std::to_string(i), .inputs = {results[i]}});
  }
  const Graph graph = builder.build();
  CHECK(peak_load(graph, best_order(graph, {}, 0), {}) == 110);
}

}  // namespace
}  // namespace memplan::testing::min_peak_test
