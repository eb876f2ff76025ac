// A lower bound is a claim about every plan that the options allow. Here the verifier, which knows
// nothing of bounds, is shown all of those that are smaller.

#include <doctest/doctest.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <string>

#include "base/arithmetic.hpp"
#include "base/random.hpp"
#include "model/plan_data.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::bounds_test {
namespace {

/// Four operators on tensors of one to three bytes, most of which may run in place.
Graph tiny_graph(std::uint64_t seed, bool has_views) {
  Random random(seed);
  GraphBuilder builder;
  std::vector<Bytes> sizes;
  const auto add = [&](Tensor tensor) {
    tensor.name = "t" + std::to_string(sizes.size());
    sizes.push_back(tensor.bytes);
    return builder.add_tensor(std::move(tensor));
  };
  const auto any_tensor = [&] { return id_at<TensorId>(random.below(sizes.size())); };

  builder.add_input(add({.bytes = 1 + random.below(3)}));
  for (int i = 0; i < 4; ++i) {
    if (has_views && random.below(3) == 0) {
      const TensorId base = any_tensor();
      const Bytes offset = random.below(sizes[index_of(base)]);
      const Bytes bytes = 1 + random.below(sizes[index_of(base)] - offset);
      add({.bytes = bytes, .view_of = base, .view_offset = offset});
    }
    Operator op{.name = "op" + std::to_string(i), .inputs = {any_tensor()}};
    if (random.below(3) == 0) op.inputs.push_back(any_tensor());
    op.outputs = {add({.bytes = 1 + random.below(3)})};
    for (const TensorId input : op.inputs) {
      if (random.below(4) > 0) op.in_place.push_back({op.outputs.front(), input});
    }
    builder.add_operator(std::move(op));
  }
  builder.add_output(id_at<TensorId>(sizes.size() - 1));
  return builder.build();
}

/// Tries every offset for every tensor.
class PlanEnumerator {
 public:
  PlanEnumerator(const Graph& graph, const Plan& model, Bytes arena)
      : graph_(graph),
        plan_{.arena_bytes = arena,
              .aliasing = model.aliasing(),
              .input_policy = model.input_policy(),
              .graphs = {{.order = model.graphs().front().order}}} {
    for (const Tensor& tensor : graph.tensors()) {
      planned().tensors.push_back({.name = tensor.name, .bytes = tensor.bytes});
    }
  }

  bool finds_a_safe_plan(OrderPolicy policy) {
    if (policy == OrderPolicy::given) return finds_offsets_from(0);
    std::vector<std::uint32_t>& order = planned().order;
    std::ranges::sort(order);
    do {
      if (is_runnable() && finds_offsets_from(0)) return true;
    } while (std::ranges::next_permutation(order).found);
    return false;
  }

 private:
  PlannedGraph& planned() { return plan_.graphs.front(); }

  /// Only the order can be wrong with a plan in which nothing is shared.
  bool is_runnable() {
    detail::PlanData roomy = plan_;
    roomy.arena_bytes = 0;
    std::vector<Placement>& tensors = roomy.graphs.front().tensors;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      tensors[i].offset = offset_as_view(i, tensors).value_or(roomy.arena_bytes);
      roomy.arena_bytes += tensors[i].bytes;
    }
    return verify(graph_, Plan(roomy)).empty();
  }

  [[nodiscard]] std::optional<Bytes> offset_as_view(std::size_t index,
                                                    const std::vector<Placement>& tensors) const {
    const Tensor& tensor = graph_.tensors()[index];
    if (!tensor.view_of) return std::nullopt;
    return tensors[index_of(*tensor.view_of)].offset + tensor.view_offset;
  }

  [[nodiscard]] std::size_t storage_of(TensorId id) const {
    const std::optional<TensorId> base = graph_[id].view_of;
    return base ? storage_of(*base) : index_of(id);
  }

  /// A storage lives whole as long as any view of it, while the verifier only guards the bytes that
  /// are still read. So a result may meet a storage that is in use only by being written in place.
  bool spares_storage() {
    const std::vector<Placement>& tensors = planned().tensors;
    std::set<std::size_t> in_use{storage_of(graph_.outputs().front())};
    for (const std::uint32_t index : planned().order | std::views::reverse) {
      const Operator& op = graph_.operators()[index];
      const Placement& result = tensors[index_of(op.outputs.front())];
      in_use.erase(index_of(op.outputs.front()));
      for (const TensorId input : op.inputs) in_use.insert(storage_of(input));

      const auto holds_result = [&](InPlace pair) {
        const Placement& input = tensors[index_of(pair.input)];
        return input.offset == result.offset && input.bytes >= result.bytes;
      };
      const auto meets_result = [&](std::size_t other) {
        return tensors[other].offset < result.offset + result.bytes &&
               result.offset < tensors[other].offset + tensors[other].bytes;
      };
      if (std::ranges::none_of(op.in_place, holds_result) &&
          std::ranges::any_of(in_use, meets_result)) {
        return false;
      }
    }
    return true;
  }

  bool finds_offsets_from(std::size_t index) {
    std::vector<Placement>& tensors = planned().tensors;
    if (index == tensors.size()) return spares_storage() && verify(graph_, Plan(plan_)).empty();
    Placement& tensor = tensors[index];
    if (const std::optional<Bytes> offset = offset_as_view(index, tensors)) {
      tensor.offset = *offset;
      return finds_offsets_from(index + 1);
    }
    for (tensor.offset = 0; tensor.offset + tensor.bytes <= plan_.arena_bytes; ++tensor.offset) {
      if (finds_offsets_from(index + 1)) return true;
    }
    return false;
  }

  const Graph& graph_;
  detail::PlanData plan_;
};

}  // namespace

TEST_CASE("no safe plan is smaller than the lower bound") {
  int proved = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    const Graph graph =
        seed % 4 == 3 ? on_streams(tiny_graph(seed, false), 2, seed) : tiny_graph(seed, true);
    const PlanOptions options{.alignment = 1,
                              .input_policy = InputPolicy::reuse,
                              .order = seed % 3 == 0 ? OrderPolicy::min_peak : OrderPolicy::given};
    const Plan made = plan_of(plan(graph, options));
    REQUIRE(PlanEnumerator(graph, made, made.arena_bytes()).finds_a_safe_plan(OrderPolicy::given));
    REQUIRE_FALSE(
        PlanEnumerator(graph, made, made.lower_bound() - 1).finds_a_safe_plan(options.order));
    if (made.is_optimal()) ++proved;
  }
  CHECK(proved > 90);
}

TEST_CASE("a bound holds for the plans of narrower options too") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed, 2 + (seed % 14));
    const Bytes bound = plan(graph, {.order = OrderPolicy::min_peak, .effort = 0}).lower_bound;
    for (const Aliasing aliasing : {Aliasing::views, Aliasing::all}) {
      for (const OrderPolicy order : {OrderPolicy::given, OrderPolicy::min_peak}) {
        const PlanOptions narrower{.aliasing = aliasing, .order = order, .effort = 0.01};
        REQUIRE(bound <= plan(graph, narrower).best_arena);
      }
    }
  }
}

TEST_CASE("a capacity is impossible only below the lower bound") {
  int unproved = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed, 12);
    PlanOptions options{.order = seed % 2 == 0 ? OrderPolicy::min_peak : OrderPolicy::given,
                        .effort = 0.01};
    const Outcome unlimited = plan(graph, options);
    if (unlimited.best_arena == unlimited.lower_bound) continue;
    options.capacity = unlimited.lower_bound;
    const Outcome outcome = plan(graph, options);
    REQUIRE((outcome.fit == Fit::impossible) == (outcome.lower_bound > *options.capacity));
    if (outcome.fit != Fit::not_found) continue;
    REQUIRE(outcome.best_arena < max_bytes);
    ++unproved;
  }
  CHECK(unproved > 10);
}

}  // namespace memplan::testing::bounds_test
