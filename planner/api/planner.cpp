#include "memplan/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/layout.hpp"
#include "api/peak.hpp"
#include "model/arithmetic.hpp"
#include "model/fingerprint.hpp"
#include "model/messages.hpp"
#include "model/plan_data.hpp"
#include "pack/strategies.hpp"

namespace memplan {
namespace {

/// What CUDA's own allocator gives.
constexpr Bytes default_graph_alignment = 256;

Bytes checked_alignment(Bytes alignment) {
  if (std::has_single_bit(alignment) && alignment <= max_alignment) return alignment;
  throw Error(fmt::format("cannot align to {}; use a power of two up to {}", alignment,
                          human_bytes(max_alignment)));
}

/// The largest power of two that any buffer's address must be a multiple of.
Bytes base_alignment_for(const Problem& problem, Bytes alignment) {
  for (const Buffer& buffer : problem.buffers()) {
    alignment = std::max(alignment, Bytes{1} << std::countr_zero(buffer.alignment));
  }
  return alignment;
}

struct Packed {
  /// Complete but for its plan.
  Outcome outcome;
  /// For each of the problem's buffers, if they fit.
  std::vector<Bytes> offsets;
};

Packed pack_problem(const Problem& problem, Bytes alignment, const PlanOptions& options) {
  const Strategy& strategy = find_strategy(options.strategy);
  const Instance instance = make_instance(problem, alignment);
  Packed result;
  Outcome& outcome = result.outcome;
  outcome.lower_bound = instance.lower_bound;
  outcome.peak = {.bytes = instance.peak_load, .time = instance.peak_time};
  if (options.capacity && *options.capacity < instance.lower_bound) {
    outcome.fit = Fit::impossible;
    return result;
  }

  const Packing packing = strategy.pack(instance, options.capacity.value_or(instance.lower_bound));
  outcome.best_arena = packing.arena;
  if (options.capacity && *options.capacity < packing.arena) return result;
  outcome.fit = Fit::found;
  result.offsets.reserve(problem.buffers().size());
  for (const Buffer& buffer : problem.buffers())
    result.offsets.push_back(buffer.offset.value_or(0));
  for (std::size_t i = 0; i < instance.items.size(); ++i) {
    result.offsets[instance.items[i].buffer] = packing.offsets[i];
  }
  return result;
}

Plan make_plan(const Problem& problem, const Outcome& outcome, const std::string& strategy,
               const AnalysisOptions& assumed, PlannedGraph graph) {
  detail::PlanData plan{.strategy = strategy,
                        .arena_bytes = outcome.best_arena,
                        .lower_bound = outcome.lower_bound,
                        .alignment = assumed.alignment,
                        .base_alignment = base_alignment_for(problem, assumed.alignment),
                        .aliasing = assumed.aliasing,
                        .input_policy = assumed.input_policy};
  plan.graphs.push_back(std::move(graph));
  return Plan(std::move(plan));
}

template <class Input>
Plan verified(const Input& input, Plan plan) {
  const std::vector<Violation> violations = verify(input, plan);
  if (violations.empty()) return plan;
  throw Error(fmt::format("memplan made an unsafe plan and has withheld it: {}. This is a bug in "
                          "memplan; please report it with the input",
                          violations.front().message),
              ErrorKind::wrong_plan);
}

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const Strategy& strategy : all_strategies()) names.emplace_back(strategy.name);
  return names;
}

Outcome plan(const Graph& graph, const PlanOptions& options) {
  const AnalysisOptions assumed{
      .alignment = checked_alignment(options.alignment.value_or(default_graph_alignment)),
      .aliasing = options.aliasing.value_or(Aliasing::all),
      .input_policy = options.input_policy.value_or(InputPolicy::keep)};
  Layout layout = analyse(graph, assumed);
  if (options.on_note && !std::ranges::is_sorted(layout.planned.order)) {
    options.on_note(located({graph.source()},
                            "the operators are not listed in a runnable order, so they were "
                            "sorted; run them in the plan's order"));
  }

  auto [outcome, offsets] = pack_problem(layout.problem, assumed.alignment, options);
  describe_peak(layout, outcome.peak);
  if (outcome.fit != Fit::found) return outcome;

  for (std::size_t i = 0; i < layout.slots.size(); ++i) {
    layout.planned.tensors[i].offset = offsets[layout.slots[i].buffer] + layout.slots[i].offset;
  }
  outcome.plan = verified(graph, make_plan(layout.problem, outcome, options.strategy, assumed,
                                           std::move(layout.planned)));
  return outcome;
}

Outcome pack(const Problem& problem, const PlanOptions& options) {
  const AnalysisOptions assumed{.alignment = checked_alignment(options.alignment.value_or(1)),
                                .aliasing = Aliasing::none};
  auto [outcome, offsets] = pack_problem(problem, assumed.alignment, options);
  describe_peak(problem, outcome.peak);
  if (outcome.fit != Fit::found) return outcome;

  PlannedGraph planned{.name = problem.name(), .fingerprint = fingerprint(problem)};
  planned.tensors.reserve(offsets.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const Buffer& buffer = problem.buffers()[i];
    planned.tensors.push_back({buffer.name, buffer.bytes, offsets[i], buffer.lower, buffer.upper});
  }
  outcome.plan =
      verified(problem, make_plan(problem, outcome, options.strategy, assumed, std::move(planned)));
  return outcome;
}

}  // namespace memplan
