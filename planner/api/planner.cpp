#include "memplan/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <thread>
#include <utility>

#include "analysis/layout.hpp"
#include "api/peak.hpp"
#include "api/planning.hpp"
#include "model/arithmetic.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/messages.hpp"
#include "model/plan_data.hpp"
#include "pack/strategies.hpp"

namespace memplan {
namespace {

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

/// Starts the clock of the time limit.
SearchOptions search_options_for(const PlanOptions& options) {
  constexpr double most_seconds = 1e9;
  const double seconds = options.time_limit ? options.time_limit->count() : 0;
  if (!(options.effort >= 0) || !(seconds >= 0)) {
    throw Error("the effort and the time limit cannot be negative; use 0 for no search");
  }
  SearchOptions search{
      .capacity = options.capacity,
      .effort = options.effort,
      .threads = options.threads > 0 ? options.threads : std::thread::hardware_concurrency(),
      .seed = options.seed};
  if (options.time_limit) {
    const std::chrono::duration<double> limit(std::min(seconds, most_seconds));
    search.deadline = SearchOptions::Clock::now() +
                      std::chrono::duration_cast<SearchOptions::Clock::duration>(limit);
  }
  if (options.on_progress) {
    // A request to stop holds for every later stage, and for every copy of these options.
    search.on_progress = [&options, may_go_on = std::make_shared<bool>(true)](Bytes best,
                                                                              Bytes bound) {
      return *may_go_on = *may_go_on && options.on_progress({best, bound});
    };
  }
  return search;
}

struct Packed {
  /// Complete but for its plan.
  Outcome outcome;
  /// For each of the problem's buffers, if they fit.
  std::vector<Bytes> offsets;
};

/// `true_bound` caps the proved one when the problem's sizes are not known to be the least
/// possible.
Packed pack_problem(const Problem& problem, Bytes alignment, const Strategy& strategy,
                    const SearchOptions& search, Bytes true_bound = max_bytes) {
  const Instance instance = make_instance(problem, alignment);
  Packed result;
  Outcome& outcome = result.outcome;
  outcome.peak = {.bytes = instance.peak_load, .time = instance.peak_time};
  const Bytes capacity = search.capacity.value_or(max_bytes);

  outcome.lower_bound = std::min(instance.lower_bound, true_bound);
  Packing packing;
  if (outcome.lower_bound <= capacity) {
    PackResult packed = strategy.pack(instance, search);
    outcome.lower_bound = std::min(packed.lower_bound, true_bound);
    packing = std::move(packed.packing);
  }
  if (outcome.lower_bound > capacity) {
    outcome.fit = Fit::impossible;
    return result;
  }
  outcome.best_arena = packing.arena;
  if (packing.arena > capacity) return result;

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
               const AnalysisOptions& assumed, PlannedGraph graph, LoadRecord loaded_with = {}) {
  detail::PlanData plan{.strategy = strategy,
                        .arena_bytes = outcome.best_arena,
                        .lower_bound = outcome.lower_bound,
                        .alignment = assumed.alignment,
                        .base_alignment = base_alignment_for(problem, assumed.alignment),
                        .aliasing = assumed.aliasing,
                        .input_policy = assumed.input_policy,
                        .loaded_with = std::move(loaded_with)};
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

AnalysisOptions for_bodies(AnalysisOptions assumed) {
  assumed.input_policy = InputPolicy::keep;
  return assumed;
}

/// Makes the plan speak of the model's own nodes.
void relate_to_source(const Graph& graph, PlannedGraph& planned) {
  planned.fingerprint = fingerprint(graph);
  if (const std::optional<Import>& import = detail::GraphData::of(graph).import) {
    for (std::uint32_t& index : planned.order) index = import->node_indices[index];
    planned.dynamic = import->dynamic;
  }
}

}  // namespace

AnalysisOptions assumptions_for(const Graph& graph, const PlanOptions& options) {
  const PlanningDefaults& defaults = detail::GraphData::of(graph).defaults;
  return {.alignment = checked_alignment(options.alignment.value_or(defaults.alignment)),
          .aliasing = options.aliasing.value_or(defaults.aliasing),
          .input_policy = options.input_policy.value_or(defaults.input_policy)};
}

FlatGraph plan_bodies(const Graph& graph, const PlanOptions& options,
                      const AnalysisOptions& assumed, const SearchOptions& search) {
  // One body must not use up the whole time limit, so each has the effort, within that limit.
  const PlanOptions inner{.strategy = options.strategy,
                          .alignment = assumed.alignment,
                          .aliasing = assumed.aliasing,
                          .input_policy = for_bodies(assumed).input_policy,
                          .effort = options.effort,
                          .threads = options.threads,
                          .seed = options.seed,
                          .on_progress = [&](const Progress& progress) {
                            return search.go_on(progress.best_arena, progress.lower_bound);
                          }};
  // With no capacity there is always a plan.
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  return flatten(graph, [&](const Graph& body) { return *plan(body, inner).plan; });
}

Bytes lower_bound_of(const Graph& graph, const AnalysisOptions& assumed) {
  const Graph flat = flatten_at_bounds(
      graph, [&](const Graph& body) { return lower_bound_of(body, for_bodies(assumed)); });
  return make_instance(
             analyse_lifetimes(with_aliasing(flat, assumed.aliasing), given_order(flat), assumed),
             assumed.alignment)
      .lower_bound;
}

void note_dynamic_tensors(const Graph& graph, const NoteHandler& on_note) {
  const std::optional<Import>& import = detail::GraphData::of(graph).import;
  if (!on_note || !import || import->dynamic.empty()) return;
  on_note(located(
      {graph.source()},
      fmt::format("warning: the arena leaves out {} whose size depends on data, from {} on. "
                  "The plan lists them under 'dynamic'; --shape gives one a fixed size",
                  counted(import->dynamic.size(), "tensor"), quote(import->dynamic.front()))));
}

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const Strategy& strategy : all_strategies()) names.emplace_back(strategy.name);
  return names;
}

Outcome plan(const Graph& graph, const PlanOptions& options) {
  const AnalysisOptions assumed = assumptions_for(graph, options);
  const Strategy& strategy = find_strategy(options.strategy);
  const SearchOptions search = search_options_for(options);
  const FlatGraph flat = plan_bodies(graph, options, assumed, search);
  Layout layout =
      analyse(with_aliasing(flat.graph, assumed.aliasing), given_order(flat.graph), assumed);
  auto [outcome, offsets] =
      pack_problem(layout.problem, assumed.alignment, strategy, search,
                   flat.is_tight ? max_bytes : lower_bound_of(graph, assumed));
  describe_peak(layout, outcome.peak);
  note_dynamic_tensors(graph, options.on_note);
  if (outcome.fit != Fit::found) return outcome;

  PlannedGraph& planned = layout.planned;
  for (std::size_t i = 0; i < layout.slots.size(); ++i) {
    planned.tensors[i].offset = offsets[layout.slots[i].buffer] + layout.slots[i].offset;
  }
  add_inner_tensors(flat, planned);
  relate_to_source(graph, planned);
  if (options.on_note && !std::ranges::is_sorted(planned.order)) {
    options.on_note(located({graph.source()},
                            "the operators are not listed in a runnable order, so they were "
                            "sorted; run them in the plan's order"));
  }
  outcome.plan =
      verified(graph, make_plan(layout.problem, outcome, options.strategy, assumed,
                                std::move(planned), detail::GraphData::of(graph).loaded_with));
  return outcome;
}

Outcome pack(const Problem& problem, const PlanOptions& options) {
  const AnalysisOptions assumed{.alignment = checked_alignment(options.alignment.value_or(1)),
                                .aliasing = Aliasing::none};
  auto [outcome, offsets] = pack_problem(
      problem, assumed.alignment, find_strategy(options.strategy), search_options_for(options));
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
