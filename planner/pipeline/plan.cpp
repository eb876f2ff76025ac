#include "memplan/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/diagnostics.hpp"
#include "lower/graph_bound.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_data.hpp"
#include "model/plan_data.hpp"
#include "model/problem_data.hpp"
#include "pipeline/peak.hpp"
#include "pipeline/plan_graph.hpp"
#include "pipeline/plan_recomputed.hpp"
#include "pipeline/tie_notes.hpp"

namespace memplan {
namespace {

Fit judge_fit(const Outcome& outcome, std::optional<Bytes> capacity) {
  if (!capacity) return Fit::found;
  if (outcome.lower_bound > *capacity) return Fit::impossible;
  return outcome.best_arena <= *capacity ? Fit::found : Fit::not_found;
}

/// Gives an outcome that fits its verified plan. `data` needs only its graphs and assumptions.
template <class Input>
Outcome conclude(Outcome outcome, const Input& input, detail::PlanData data,
                 const PlanOptions& options) {
  outcome.fit = judge_fit(outcome, options.capacity);
  if (outcome.fit == Fit::impossible) outcome.best_arena = 0;
  if (outcome.fit != Fit::found) return outcome;

  data.strategy = options.strategy;
  data.arena_bytes = outcome.best_arena;
  data.lower_bound = outcome.lower_bound;
  const std::vector<Violation> violations =
      verify(input, outcome.plan.emplace(Plan(std::move(data))));
  if (violations.empty()) return outcome;
  throw Error(reworded(violations.front(), "memplan made an unsafe plan and has withheld it: ",
                       ". This is a bug in memplan; please report it with the input"),
              ErrorKind::wrong_plan);
}

/// The hungriest goes first if it may: the others need only fit under it, which saves them most of
/// their search.
std::vector<std::size_t> packing_order(std::span<const Graph> graphs, const Assumptions& assumed,
                                       const Strategy& strategy) {
  std::vector<std::size_t> indices(graphs.size());
  std::iota(indices.begin(), indices.end(), 0);
  if (graphs.size() == 1 || strategy.buckets == Buckets::in_order) return indices;
  std::vector<std::pair<Bytes, std::string>> keys;
  for (const Graph& graph : graphs) {
    keys.emplace_back(lower_bound_of(graph, assumed), fingerprint(graph));
  }
  std::ranges::stable_sort(indices, std::greater<>(),
                           [&](std::size_t index) -> const auto& { return keys[index]; });
  return indices;
}

/// Several graphs cost what the dearest does. The first is the hungriest, and gives the curve.
void add_costs(Recomputation own, std::optional<Recomputation>& of_all) {
  if (!of_all) {
    of_all = std::move(own);
    return;
  }
  of_all->extra_cost_percent = std::max(of_all->extra_cost_percent, own.extra_cost_percent);
  of_all->bytes_without = std::max(of_all->bytes_without, own.bytes_without);
  // Without a capacity, each bound is for that graph's own arena, which may not be the plan's.
  of_all->extra_cost_bound =
      own.capacity ? std::max(of_all->extra_cost_bound, own.extra_cost_bound) : 0;
}

SharedState share_state(std::span<const Graph> graphs, Bytes alignment) {
  return {graphs, alignment, [&](const Problem& problem) {
            return Packer(problem, alignment).pack(find_strategy("largest-first"), {}).offsets;
          }};
}

Outcome plan_job(std::span<const Graph> graphs, Job job) {
  const PlanOptions& options = job.options;
  const Assumptions& assumed = job.assumed;
  const Homes homes = find_homes(graphs);
  std::vector<TiedGraph> tied;
  std::vector<Graph> with_state;
  for (const Graph& graph : graphs) {
    with_state.push_back(tied.emplace_back(graph, homes, assumed, options.order).with_state());
  }
  if (graphs.size() > 1) job.state = share_state(with_state, assumed.alignment);

  Outcome outcome;
  detail::PlanData data{.alignment = assumed.alignment,
                        .base_alignment = job.state ? job.state->base_alignment() : 1,
                        .aliasing = assumed.aliasing,
                        .input_policy = assumed.input_policy,
                        .order = options.order,
                        .graphs = std::vector<PlannedGraph>(graphs.size())};
  bool is_first = true;
  for (const std::size_t index : packing_order(with_state, assumed, job.strategy)) {
    auto [solution, planned, peak, lower_bound, given_bound, order, paid] =
        options.recompute ? plan_recomputed(tied[index], job) : plan_graph(tied[index], job);
    if (paid) add_costs(*std::move(paid), data.recomputation);
    if (std::exchange(is_first, false) || peak.bytes > outcome.peak.bytes) {
      outcome.peak = std::move(peak);
      outcome.peak.graph = index;
    }
    outcome.lower_bound = std::max(outcome.lower_bound, lower_bound);
    outcome.packing_bound = std::max(outcome.packing_bound, solution.bound.arena);
    outcome.best_arena = std::max(outcome.best_arena, solution.arena.value_or(max_bytes));
    outcome.given_order_bound = std::max(outcome.given_order_bound, given_bound);
    job.search.good_enough = std::max(job.search.good_enough, outcome.best_arena);
    job.search.reserved = std::move(solution.reserved);
    data.base_alignment = std::max(data.base_alignment, solution.base_alignment);
    data.graphs[index] = std::move(planned);
  }
  record_load_options(graphs, data);
  for (const Diagnostic& note : notes_on_ties(graphs, data.graphs)) send_note(options, note);
  return conclude(std::move(outcome), graphs, std::move(data), options);
}

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const Strategy& strategy : all_strategies()) names.emplace_back(strategy.name);
  return names;
}

Outcome plan(const Graph& graph, const PlanOptions& options) {
  return plan(std::span(&graph, 1), options);
}

Outcome plan(std::span<const Graph> graphs, const PlanOptions& options) {
  if (graphs.empty()) throw Error("there is no graph to plan; give at least one");
  check_recompute_options(options);
  const Job job{options, assumptions_for(graphs, options), find_strategy(options.strategy),
                search_options_of(options)};
  Outcome outcome = plan_job(graphs, job);
  const bool may_overpay = graphs.size() > 1 && options.recompute && !options.capacity;
  if (!may_overpay || !job.search.go_on(outcome.best_arena, outcome.lower_bound)) return outcome;

  // Each graph has shrunk as far as it could, but it need only fit under the one that stayed
  // largest.
  const PlanOptions quiet = without_notes(options);
  Job again{quiet, job.assumed, job.strategy, job.search};
  again.search.good_enough = outcome.best_arena;
  Outcome cheaper = plan_job(graphs, again);
  return cheaper.best_arena <= outcome.best_arena ? cheaper : outcome;
}

Outcome plan_input(const Input& input, const PlanOptions& options) {
  if (const auto* problem = std::get_if<Problem>(&input)) return pack(*problem, options);
  return plan(std::get<std::vector<Graph>>(input), options);
}

Outcome pack(const Problem& problem, const PlanOptions& options) {
  const Bytes alignment = checked_alignment(options.alignment.value_or(1));
  const Strategy& strategy = find_strategy(options.strategy);
  const SearchOptions search = search_options_of(options);
  // The packer's tables are large, so they go before the plan is made.
  auto [solution, peak] = [&] {
    std::optional<BlockProblem> blocks;
    if (!problem.gaps().empty() || !problem.anchors().empty())
      blocks.emplace(blocks_of(problem, alignment));
    const Packer packer(blocks ? blocks->problem : problem, alignment);
    Solution packed = packer.pack(strategy, search);
    if (blocks && packed.arena) packed.offsets = blocks->offsets_from(packed.offsets);
    return std::pair(std::move(packed), packer.peak());
  }();
  describe_peak(problem, peak);

  detail::PlanData data{.alignment = alignment,
                        .base_alignment = solution.base_alignment,
                        .aliasing = Aliasing::none,
                        .ignores_gaps = detail::ProblemData::of(problem).ignores_gaps};
  PlannedGraph& planned = data.graphs.emplace_back(problem.name(), fingerprint(problem));
  planned.gaps.assign(problem.gaps().begin(), problem.gaps().end());
  data.loaded_with.gaps = !planned.gaps.empty();
  planned.tensors.reserve(solution.offsets.size());
  for (std::size_t i = 0; i < solution.offsets.size(); ++i) {
    const Buffer& buffer = problem.buffers()[i];
    planned.tensors.push_back(
        {buffer.name, buffer.bytes, solution.offsets[i], buffer.lower, buffer.upper});
  }
  Outcome outcome{.lower_bound = solution.bound.arena,
                  .best_arena = solution.arena.value_or(max_bytes),
                  .peak = std::move(peak),
                  .packing_bound = solution.bound.arena};
  return conclude(std::move(outcome), problem, std::move(data), options);
}

}  // namespace memplan
