// Bounds the extra cost, searches for reruns, and packs each sequence of runs that may be the best.

#include "pipeline/plan_recomputed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "base/mix_bits.hpp"
#include "lower/graph_bound.hpp"
#include "lower/lower.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/single_runs.hpp"
#include "schedule/recompute/rounds.hpp"
#include "schedule/recompute/tradeoff_bound.hpp"
#include "schedule/recompute/unroll.hpp"
#include "schedule/stream_clocks.hpp"

namespace memplan {
namespace {

using recompute::Goal;
using recompute::Sequence;

/// Without some search there is no rerun at all, so even an effort of 0 has this much.
constexpr double least_effort = 0.02;
/// The share of the effort that one packing has: in each round, and for the most promising miss.
constexpr double quick_packing = 0.05;
constexpr double thorough_packing = 0.4;
/// At the usual effort, the search ends when the cost is this near its bound, as a share of itself.
constexpr double gap_worth_closing = 0.005;
/// In percent: what may be spent to find the least arena, where a capacity was missed.
constexpr double cost_of_a_last_try = 100;
/// The bound tries pivots near the peak until they and the operators multiply to this.
constexpr std::size_t work_for_pivots = 10'000;

/// A graph's outcome for some sequence of runs.
struct PackedRuns {
  GraphOutcome outcome;
  double extra_cost = 0;
  Sequence sequence = {};

  [[nodiscard]] Bytes arena() const { return outcome.solution.arena.value_or(max_bytes); }
};

/// The lesser is the better.
struct Rank {
  bool costs_too_much = false;
  /// All that are small enough count as equal.
  Bytes arena = 0;
  double extra_cost = 0;

  friend auto operator<=>(const Rank&, const Rank&) = default;
};

/// The sequence that a longer packing is likeliest to make the best, and its rank if that does.
struct NearMiss {
  Rank rank;
  Sequence sequence = {};
};

class RecomputePlanner {
 public:
  RecomputePlanner(const Graph& graph, const Job& job, GraphOutcome without_reruns)
      : job_(job),
        graph_(graph),
        aliased_(with_aliasing(graph, job.assumed.aliasing)),
        flat_(with_least_workspaces(graph, job.assumed)),
        least_(without_shaped_outputs(flat_)),
        costs_(costs_of(graph)),
        reasons_(reasons_to_run_once(graph)),
        order_(without_reruns.order),
        program_(recompute::make_program(flat_, order_, job.options.order, job.assumed, costs_,
                                         reasons_)),
        bound_(least_, order_, job.options.order, job.assumed, costs_, reasons_,
               job.search.permit(1)),
        others_state_(job.state ? job.state->bytes_beyond(graph) : 0),
        capacity_(job.options.capacity),
        most_cost_(job.options.max_extra_cost.value_or(std::numeric_limits<double>::infinity()) *
                   (1 + cost_tolerance)),
        bytes_without_(without_reruns.solution.bound.arena),
        best_{std::move(without_reruns), 0, plain_sequence(program_)} {}

  GraphOutcome plan() && {
    // A graph that fits as it is needs no more than the bound at any cost.
    const bool needs_search = !capacity_ || best_.arena() > *capacity_;
    find_bound(needs_search);
    if (needs_search && !job_.search.rules_out(lower_bound())) {
      if (!order_.empty()) search();
      if (!best_.outcome.solution.arena) best_ = pack_operators(order_, 0);
      if (has_slices_or_overlaps(aliased_)) try_without_shapes();
    }
    return conclude(needs_search);
  }

 private:
  /// Other packings lead the search elsewhere, and no permission may make a plan worse.
  void try_without_shapes() {
    if (is_cheap_enough(0) || !go_on()) return;
    detail::GraphData plain = detail::GraphData::of(graph_);
    drop_slices_and_overlaps(plain);
    const PlanOptions quiet = without_notes(job_.options);
    const Job job{quiet, job_.assumed, job_.strategy, job_.search, job_.state};
    const TiedGraph untied(std::move(plain).into_graph(), {}, job.assumed, quiet.order);
    GraphOutcome outcome = plan_recomputed(untied, job);
    outcome.planned.fingerprint = fingerprint(graph_);
    const double extra_cost = outcome.recomputation.value_or(Recomputation()).extra_cost_percent;
    keep_if_better({std::move(outcome), extra_cost});
  }

  [[nodiscard]] Bytes own_share(Bytes arena) const {
    return arena - std::min(arena, others_state_);
  }

  [[nodiscard]] Goal goal_of_capacity() const {
    return {.load = static_cast<std::int64_t>(own_share(capacity_.value_or(0)))};
  }

  [[nodiscard]] Bytes lower_bound() const {
    const Bytes load =
        job_.options.max_extra_cost ? bound_.least_load_within(most_cost_) : bound_.least_load();
    return std::max(std::max(load, largest_storage(flat_, job_.assumed)) + others_state_,
                    bound_.pinned_end());
  }

  [[nodiscard]] Bytes small_enough() const { return capacity_.value_or(job_.search.good_enough); }

  [[nodiscard]] bool is_small_enough() const {
    return best_.arena() <= std::max(lower_bound(), small_enough());
  }

  /// Whether the best fits, and costs no more than that share above the bound.
  [[nodiscard]] bool is_cheap_enough(double share) const {
    const double least = bound_.least_cost_within(own_share(small_enough()));
    return best_.arena() <= small_enough() &&
           best_.extra_cost * (1 - share) <= least + cost_tolerance;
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
    peak_operator_ = order_[peak];
    bound_.trace(peak_operator_);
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
    const bool has_capacity = capacity_.has_value();
    double effort =
        job_.search.deadline ? least_effort : std::max(job_.search.effort, least_effort);
    do {
      if (has_capacity) approach(goal_of_capacity(), effort);
      if (!has_capacity || !is_small_enough()) shrink(effort);
      effort *= 3;
    } while (job_.search.deadline && !(has_capacity ? is_cheap_enough(0) : is_small_enough()) &&
             go_on());
  }

  /// Seeks the least arena, and then the least cost that keeps it.
  void shrink(double effort) {
    approach({.extra_cost = job_.options.max_extra_cost ? most_cost_ : cost_of_a_last_try}, effort);
    if (!capacity_) capacity_ = std::max(best_.arena(), small_enough());
    if (best_.arena() <= capacity_) approach(goal_of_capacity(), effort / 2, best_.sequence);
    capacity_ = job_.options.capacity;
  }

  /// Without a start, it takes the one that the bound suggests.
  void approach(const Goal& aim, double effort, std::optional<Sequence> start = {}) {
    const recompute::Cut suggested = bound_.tighten(peak_operator_, aim);
    const recompute::Annealing annealing{
        .goal = aim,
        .seed = mix_bits(mix_bits(job_.search.seed) + searches_++),
        .may_go_on = [&](double extra_cost) { return go_on(extra_cost); }};
    recompute::Rounds rounds(program_,
                             start ? *std::move(start) : sequence_with(program_, suggested),
                             annealing, effort);
    NearMiss near_miss{rank_of(best_)};
    while (aim.load ? !is_cheap_enough(effort > 1 ? 0 : gap_worth_closing) : !is_small_enough()) {
      const std::optional<recompute::Annealed> found = rounds.next();
      if (!found && near_miss.rank < rank_of(best_)) {
        keep_if_better(pack(near_miss.sequence, effort * thorough_packing));
      }
      if (found) try_packing(*found, effort, rounds, near_miss);
      if (!found || !go_on()) return;
    }
  }

  void try_packing(const recompute::Annealed& found, double effort, recompute::Rounds& rounds,
                   NearMiss& near_miss) {
    const Bytes load = static_cast<Bytes>(found.load) + others_state_;
    const bool may_be_best = rank(load, found.extra_cost) < rank_of(best_);
    if (!may_be_best || rounds.was_packed(found) || do_pins_collide(found.sequence)) return;

    PackedRuns packed = pack(found.sequence, effort * quick_packing);
    rounds.learn(found, static_cast<std::int64_t>(own_share(packed.arena())), packed.extra_cost);
    // A longer search for offsets can take about a hundredth off an arena.
    const Rank hope =
        rank(std::max(load, packed.arena() - (packed.arena() / 100)), packed.extra_cost);
    if (hope < near_miss.rank) near_miss = {hope, found.sequence};
    keep_if_better(std::move(packed));
  }

  [[nodiscard]] Order operators_of(const Sequence& sequence) const {
    Order runs;
    for (const std::uint32_t task : sequence) runs.push_back(program_.tasks[task].op);
    return runs;
  }

  /// The search knows no offsets, so it may keep a pinned tensor until another is in its place.
  [[nodiscard]] bool do_pins_collide(const Sequence& sequence) const {
    const auto is_pinned = [](const Tensor& tensor) { return tensor.offset.has_value(); };
    if (std::ranges::none_of(flat_.tensors(), is_pinned)) return false;
    const Graph unrolled = recompute::UnrolledGraph(flat_, operators_of(sequence)).graph();
    const Problem blocks = lower({unrolled, given_order(unrolled)}, job_.assumed).problem;
    return Packer(blocks, job_.assumed.alignment).pin_collision().has_value();
  }

  [[nodiscard]] PackedRuns pack(const Sequence& sequence, double effort) const {
    PackedRuns packed = pack_operators(operators_of(sequence), effort);
    packed.sequence = sequence;
    return packed;
  }

  /// It always has an arena.
  [[nodiscard]] PackedRuns pack_operators(const Order& runs, double effort) const {
    const recompute::UnrolledGraph unrolled(aliased_, runs);
    const double extra_cost = costs_.as_percent(costs_.of_reruns(unrolled.runs()));
    const PlanOptions options{.strategy = job_.options.strategy,
                              .effort = effort,
                              .threads = job_.options.threads,
                              .seed = job_.options.seed};
    Job job{options, job_.assumed, job_.strategy, job_.search, job_.state};
    job.search.capacity = capacity_;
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

  [[nodiscard]] Rank rank(Bytes arena, double extra_cost) const {
    return {extra_cost > most_cost_, std::max(arena, small_enough()), extra_cost};
  }
  [[nodiscard]] Rank rank_of(const PackedRuns& packed) const {
    return rank(packed.arena(), packed.extra_cost);
  }

  void keep_if_better(PackedRuns packed) {
    if (rank_of(packed) < rank_of(best_)) best_ = std::move(packed);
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
  /// That one, as the bound may count it.
  Graph least_;
  Costs costs_;
  std::vector<std::string_view> reasons_;
  /// Of the plan with no rerun.
  Order order_;
  std::uint32_t peak_operator_ = 0;
  recompute::Program program_;
  recompute::TradeoffBound bound_;
  Bytes others_state_;
  /// The caller's or, while `shrink` lowers the cost, the arena that it has found.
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
  if (!is_cost(options.max_extra_cost.value_or(0))) {
    fail_at({}, most_cost + " must be a percentage of 0 or more; use one such as 10",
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
