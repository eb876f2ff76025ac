// The search for reruns counts live bytes, but the budget is the packed arena. So each sequence
// that it finds is packed, and if that misses, the search goes on towards a goal that is lower by
// the miss.

#include "pipeline/plan_recomputed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "lower/graph_bound.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/single_runs.hpp"
#include "schedule/recompute/tradeoff_bound.hpp"
#include "schedule/recompute/unroll.hpp"
#include "schedule/stream_clocks.hpp"

namespace memplan {
namespace {

using recompute::Goal;
using recompute::Sequence;

double knob(const char* n, double d) {
  const char* v = std::getenv(n);
  return v ? std::atof(v) : d;
}

// The work of the search, at an effort of 1.
const double moves_per_task = knob("MT", 500);
const double least_moves = knob("LM", 300'000);
/// Without some search there is no rerun at all, so even an effort of 0 has this much.
constexpr double least_effort = 0.02;
const double share_for_refining = knob("SR", 0.25);
const double share_for_packing = knob("SP", 0.05);
constexpr std::uint64_t most_rounds = 12;
/// The bound tries pivots near the peak until they and the operators multiply to this.
const std::size_t work_for_pivots = knob("WP", 10'000);

/// A graph's outcome for some sequence of runs.
struct PackedRuns {
  GraphOutcome outcome;
  double extra_cost = 0;

  [[nodiscard]] Bytes arena() const { return outcome.solution.arena.value_or(max_bytes); }
};

class RecomputePlanner {
 public:
  RecomputePlanner(const Graph& graph, const Job& job, GraphOutcome without_reruns)
      : job_(job),
        graph_(graph),
        aliased_(with_aliasing(graph, job.assumed.aliasing)),
        flat_(with_least_workspaces(graph, job.assumed)),
        costs_(costs_of(graph)),
        reasons_(reasons_to_run_once(graph)),
        order_(without_reruns.order),
        program_(recompute::make_program(flat_, order_, job.options.order, job.assumed, costs_,
                                         reasons_)),
        bound_(flat_, order_, job.options.order, job.assumed, costs_, reasons_),
        others_state_(job.state ? job.state->bytes_beyond(graph) : 0),
        capacity_(job.options.capacity),
        most_cost_(job.options.max_extra_cost.value_or(std::numeric_limits<double>::infinity()) +
                   cost_tolerance),
        bytes_without_(without_reruns.solution.bound.arena),
        best_{std::move(without_reruns)} {}

  GraphOutcome plan() && {
    // A graph that fits as it is needs no more than the bound at any cost.
    const bool needs_search = !capacity_ || best_.arena() > *capacity_;
    find_bound(needs_search);
    if (needs_search && !job_.search.rules_out(lower_bound())) {
      search();
      if (!best_.outcome.solution.arena) best_ = pack(order_, 0);
    }
    return conclude(needs_search);
  }

 private:
  [[nodiscard]] Bytes own_share(Bytes arena) const {
    return arena - std::min(arena, others_state_);
  }

  [[nodiscard]] Goal goal_of_capacity() const {
    return {.load = static_cast<std::int64_t>(own_share(capacity_.value_or(0)))};
  }

  [[nodiscard]] Bytes lower_bound() const {
    const Bytes load =
        job_.options.max_extra_cost ? bound_.least_load_within(most_cost_) : bound_.least_load();
    return std::max(load + others_state_, bound_.pinned_end());
  }

  [[nodiscard]] bool is_proved_best() const {
    if (!capacity_) return best_.arena() <= std::max(lower_bound(), job_.search.good_enough);
    return best_.arena() <= *capacity_ &&
           best_.extra_cost <= bound_.least_cost_within(own_share(*capacity_)) + cost_tolerance;
  }

  void tighten_at(std::uint32_t pivot) {
    if (capacity_) bound_.tighten(pivot, goal_of_capacity());
    if (job_.options.max_extra_cost) bound_.tighten(pivot, {.extra_cost = most_cost_});
  }

  void find_bound(bool is_thorough) {
    if (order_.empty()) return;
    tighten_at(bound_.hungriest_operator());
    if (!is_thorough) return;
    const std::size_t peak =
        std::min(static_cast<std::size_t>(best_.outcome.peak.time), order_.size() - 1);
    const std::size_t reach = work_for_pivots / order_.size() / 2;
    bound_.trace(order_[peak]);
    for (std::size_t at = peak - std::min(peak, reach); at <= peak + reach && at < order_.size();
         ++at) {
      tighten_at(order_[at]);
    }
  }

  [[nodiscard]] bool go_on(std::optional<double> extra_cost = {}) const {
    return job_.search.go_on({best_.outcome.solution.arena.value_or(0), lower_bound(), extra_cost});
  }

  /// With a time limit, the searches grow until it ends one of them.
  void search() {
    double effort =
        job_.search.deadline ? least_effort : std::max(job_.search.effort, least_effort);
    do {
      if (capacity_) approach(goal_of_capacity(), effort);
      const bool needs_least_arena = !capacity_ || best_.arena() > *capacity_;
      if (job_.options.max_extra_cost && needs_least_arena)
        approach({.extra_cost = most_cost_}, effort);
      effort *= 3;
    } while (job_.search.deadline && !is_proved_best() && go_on());
  }

  void approach(Goal goal, double effort) {
    const auto tasks = static_cast<double>(program_.tasks.size());
    const double moves =
        effort * std::max(moves_per_task * tasks, std::min(least_moves, 100 * tasks * tasks));
    Sequence sequence(program_.tasks.size());
    std::iota(sequence.begin(), sequence.end(), 0);
    for (std::uint64_t round = 0; round < most_rounds && !is_proved_best(); ++round) {
      auto [found, load] =
          recompute::anneal(program_, std::move(sequence),
                            {.goal = goal,
                             .moves = static_cast<std::uint64_t>(
                                 std::min(moves * (round == 0 ? 1 : share_for_refining), 1e18)),
                             .is_refinement = round > 0,
                             .seed = job_.search.seed + searches_++,
                             .may_go_on = [&](double extra_cost) { return go_on(extra_cost); }});
      sequence = std::move(found);
      Order runs;
      for (const std::uint32_t task : sequence) runs.push_back(program_.tasks[task].op);
      PackedRuns packed = pack(runs, effort * (goal.load ? share_for_packing : 1));
      const Bytes arena = packed.arena();
      const double overspent = packed.extra_cost - most_cost_;
      if (std::getenv("TRACE"))
        std::fprintf(stderr, "round %lu load %ld arena %lu (%.4f) cost %.3f t %.2f\n", round, load,
                     arena, double(arena) / double(load), packed.extra_cost, double(clock()) / 1e6);
      keep_if_better(std::move(packed));

      const bool is_met = goal.load ? arena <= capacity_ : overspent <= 0;
      if (is_met || (goal.load && load > *goal.load) || !go_on()) return;
      if (goal.load) {
        goal.load =
            load - static_cast<std::int64_t>((arena - capacity_.value_or(0)) * knob("ST", 0.5) + 1);
      } else {
        goal.extra_cost = std::max(goal.extra_cost - overspent, 0.0);
      }
    }
  }

  /// It always has an arena.
  [[nodiscard]] PackedRuns pack(const Order& runs, double effort) const {
    const recompute::UnrolledGraph unrolled(aliased_, runs);
    const double extra_cost = costs_.as_percent(costs_.of_reruns(unrolled.runs()));
    const PlanOptions options{.strategy = job_.options.strategy,
                              .effort = effort,
                              .threads = job_.options.threads,
                              .seed = job_.options.seed};
    Job job{options, job_.assumed, job_.strategy, job_.search, job_.state};
    job.search.effort = effort;
    job.search.deadline.reset();
    job.search.on_progress = [&](const Progress& /*of_packing*/) { return go_on(extra_cost); };

    const TiedGraph untied(unrolled.graph(), {}, job.assumed, OrderPolicy::given);
    GraphOutcome outcome = plan_graph(untied, job);
    if (!outcome.solution.arena) {
      job.search.capacity.reset();
      job.search.effort = 0;
      outcome = plan_graph(untied, job);
    }
    outcome.planned.fingerprint = fingerprint(graph_);
    unrolled.restore_names(outcome.planned, outcome.peak);
    return {std::move(outcome), extra_cost};
  }

  void keep_if_better(PackedRuns packed) {
    const auto rank = [&](const PackedRuns& each) {
      return std::pair(std::max(each.arena(), capacity_.value_or(0)), each.extra_cost);
    };
    if (packed.extra_cost <= most_cost_ && rank(packed) < rank(best_)) best_ = std::move(packed);
  }

  GraphOutcome conclude(bool has_curve) {
    const double least = bound_.least_cost_within(own_share(capacity_.value_or(best_.arena())));
    const double cost = best_.extra_cost;
    Recomputation paid{.extra_cost_percent = cost,
                       .extra_cost_bound = cost <= least + cost_tolerance ? cost : least,
                       .cost_basis = costs_.basis,
                       .capacity = capacity_,
                       .max_extra_cost = job_.options.max_extra_cost,
                       .bytes_without = bytes_without_};
    if (has_curve) paid.bound_curve = bound_.corners();
    for (Recomputation::Point& corner : paid.bound_curve) corner.arena += others_state_;

    GraphOutcome outcome = std::move(best_.outcome);
    outcome.lower_bound = lower_bound();
    outcome.given_order_bound.reset();
    outcome.recomputation = std::move(paid);
    return outcome;
  }

  const Job& job_;
  const Graph& graph_;
  Graph aliased_;
  /// The same with each body as a workspace.
  Graph flat_;
  Costs costs_;
  std::vector<std::string_view> reasons_;
  /// Of the plan with no rerun.
  Order order_;
  recompute::Program program_;
  recompute::TradeoffBound bound_;
  Bytes others_state_;
  std::optional<Bytes> capacity_;
  double most_cost_;
  Bytes bytes_without_;
  PackedRuns best_;
  std::uint64_t searches_ = 0;
};

[[noreturn]] void fail_to_recompute(const Graph& graph, std::string_view problem) {
  fail_at({graph.source()}, fmt::format("{} cannot plan {}", mention(OptionId::recompute), problem),
          Code::strategy_limit);
}

}  // namespace

void check_recompute_options(const PlanOptions& options) {
  const std::string recompute = mention(OptionId::recompute);
  const std::string most_cost = mention(OptionId::max_extra_cost);
  if (options.max_extra_cost &&
      !(*options.max_extra_cost >= 0 && *options.max_extra_cost <= max_cost)) {
    fail_at({}, most_cost + " must be a percentage from 0 up; use one such as 10",
            Code::bad_option);
  }
  if (options.max_extra_cost && !options.recompute) {
    fail_at({},
            fmt::format("{} limits what running operators again may cost; allow that with {}",
                        most_cost, recompute),
            Code::bad_option);
  }
  if (options.recompute && !options.capacity && !options.max_extra_cost) {
    fail_at(
        {},
        fmt::format("{} needs an aim; give {} to fit at the least cost, or {} for the least arena",
                    recompute, mention(OptionId::capacity), most_cost),
        Code::bad_option);
  }
}

GraphOutcome plan_recomputed(const TiedGraph& tied, const Job& job) {
  const Graph& graph = tied.original();
  if (has_several_streams(graph))
    fail_to_recompute(graph, "several streams; put the operators on one");
  if (!detail::GraphData::of(tied.with_state()).homes.empty()) {
    fail_to_recompute(graph, "ties; make those tensors state that the operators update");
  }
  // The plan with no rerun must not use up the whole time limit.
  Job first = job;
  first.search.deadline.reset();
  first.search.on_progress = [&](const Progress& progress) { return job.search.go_on(progress); };
  return RecomputePlanner(graph, job, plan_graph(tied, first)).plan();
}

}  // namespace memplan
