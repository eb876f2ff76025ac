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
#include "pipeline/conclude.hpp"
#include "pipeline/plan_memories.hpp"
#include "pipeline/plan_recomputed.hpp"
#include "pipeline/tie_notes.hpp"

namespace memplan {
namespace {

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

Outcome plan_in_one_arena(std::span<const TiedGraph> tied, Job job, detail::PlanData& data) {
  const PlanOptions& options = job.options;
  std::vector<Graph> with_state;
  for (const TiedGraph& graph : tied) with_state.push_back(graph.with_state());
  job.state =
      share_state(with_state, rooms_of({}, options.reserved, job.assumed.alignment).front());
  if (job.state) data.base_alignment = job.state->base_alignment();

  Outcome outcome{.lower_bound = job.state ? job.state->pinned_end() : 0};
  bool is_first = true;
  for (const std::size_t index : packing_order(with_state, job.assumed, job.strategy)) {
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
  outcome.fit = judge_fit(outcome, options.capacity);
  return outcome;
}

Outcome plan_job(std::span<const Graph> graphs, const Job& job) {
  const Homes homes = find_homes(graphs);
  std::vector<TiedGraph> tied;
  for (const Graph& graph : graphs) tied.emplace_back(graph, homes, job.assumed, job.options.order);
  detail::PlanData data{.alignment = job.assumed.alignment,
                        .aliasing = job.assumed.aliasing,
                        .input_policy = job.assumed.input_policy,
                        .order = job.options.order,
                        .graphs = std::vector<PlannedGraph>(graphs.size())};
  Outcome outcome = job.options.memories.empty() ? plan_in_one_arena(tied, job, data)
                                                 : plan_in_memories(tied, job, data);
  record_load_options(graphs, data);
  data.planned_from.assign(graphs.begin(), graphs.end());
  for (const Diagnostic& note : notes_on_ties(graphs, data.graphs)) send_note(job.options, note);
  return conclude(std::move(outcome), graphs, std::move(data), job.options);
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
  check_memory_options(options);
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

}  // namespace memplan
