#include "pipeline/plan_graph.hpp"

#include <algorithm>
#include <utility>

#include "base/messages.hpp"
#include "lower/graph_bound.hpp"
#include "lower/planned_graph.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/import_notes.hpp"
#include "pipeline/choose_joins.hpp"
#include "pipeline/peak.hpp"
#include "pipeline/plan_bodies.hpp"
#include "schedule/min_peak/least_load.hpp"
#include "schedule/min_peak/min_peak.hpp"

namespace memplan {
namespace {

/// Makes the plan speak of the model's own nodes.
void relate_to_source(const Graph& graph, PlannedGraph& planned) {
  planned.fingerprint = fingerprint(graph);
  const Origin& origin = origin_of(graph);
  for (std::uint32_t& index : planned.order) index = origin.node_of(index);
  planned.dynamic = origin.dynamic;
  planned.domain = graph.domain();
  for (std::uint32_t i = 0; i < planned.tensors.size() && !origin.bounded.empty(); ++i) {
    if (origin.bounded.contains(planned.tensors[i].name)) planned.bounded.push_back(i);
  }
  const auto expressions = size_expressions(graph);
  if (expressions.empty()) return;
  for (const Placement& tensor : planned.tensors) {
    const auto found = expressions.find(tensor.name);
    planned.sizes.emplace_back(found == expressions.end() ? "" : found->second);
  }
}

bool is_listed_order(const Graph& graph, const Order& order) {
  return std::ranges::is_sorted(order, {},
                                [&](std::uint32_t op) { return origin_of(graph).node_of(op); });
}

std::size_t count_slices_and_overlaps(const Graph& graph) {
  std::size_t count = 0;
  for (const Operator& op : graph.operators()) count += op.slices.size() + op.overlaps.size();
  return count;
}

/// One order of a graph, lowered and bounded, and perhaps packed.
struct Candidate {
  Candidate(const Graph& flat_graph, const Order& order, const Job& job)
      : schedule(flat_graph, order),
        lowered(lower(schedule, job.assumed)),
        packer(job.state ? job.state->problem_around(schedule, lowered) : lowered.problem,
               job.assumed.alignment),
        solution{.bound = packer.bound()} {}

  /// The lesser is the better. Without an arena it goes by its bound.
  [[nodiscard]] std::pair<Bytes, Bytes> rank() const {
    return {solution.arena.value_or(max_bytes), solution.arena ? 0 : solution.bound.arena};
  }

  /// Whether blocks of other shapes have done better. `lowered` and `solution` are then theirs.
  [[nodiscard]] bool is_shaped() const { return shaped_peak.has_value(); }
  [[nodiscard]] bool keeps_pins_apart() const { return is_shaped() || !packer.pin_collision(); }

  Schedule schedule;
  Lowered lowered;
  Packer packer;
  Solution solution;
  bool was_tried = false;
  std::optional<Peak> shaped_peak = {};
  /// As `JoinChoice::bound`.
  Bytes bound_of_choices = 0;
};

class GraphPlanner {
 public:
  GraphPlanner(const TiedGraph& tied, const Job& job)
      : tied_(tied),
        job_(job),
        flat_(plan_bodies(tied.with_state(), job.options, job.assumed, job.search)),
        is_tight_(flat_.is_tight && !tied.relaxed()),
        aliased_(with_aliasing(flat_.graph, job.assumed.aliasing)),
        least_(is_tight_ ? aliased_
                         : with_least_workspaces(tied.relaxed().value_or(tied.with_state()),
                                                 job.assumed)),
        others_state_(job.state ? job.state->bytes_beyond(tied.with_state()) : 0) {}

  [[nodiscard]] GraphOutcome plan_in_order(const Order& order) const {
    Candidate only(aliased_, order, job_);
    pack(only);
    return conclude(only, bound_in_order(only));
  }

  /// The given order wins a tie, so nothing is reordered for no gain.
  [[nodiscard]] GraphOutcome plan_in_any_order(const Order& given_order) const {
    Candidate given(aliased_, given_order, job_);
    // Shapes may part two pins that collide as rectangles, and may do better than their bound.
    if (may_gain_by_shapes(given.schedule, given.lowered, job_.strategy)) try_packing(given);
    std::optional<Candidate> other = find_better_order(given);
    const std::optional<Bytes> least_load = least_load_of_any_order(
        without_shaped_outputs(least_), (other ? *other : given).schedule.order, job_.assumed,
        job_.search.effort, job_.search.permit(time_for_order_bound));
    if (!other) pack(given);
    if (other) {
      pack(*other);
      const Bytes rival = other->solution.arena.value_or(other->solution.bound.arena);
      if (given.solution.bound.arena <= rival) try_packing(given);
    }
    const bool keeps_order =
        !other || (given.was_tried && given.keeps_pins_apart() && given.rank() <= other->rank());
    Candidate& best = keeps_order ? given : *other;
    // The ties' routes were chosen for the given order, so their copies count there.
    const Bytes given_bound =
        tied_.relaxed() ? given.lowered.bound.bytes() + others_state_ : bound_in_order(given);
    GraphOutcome outcome = conclude(best, bound_in_any_order(best, least_load));
    if (given.keeps_pins_apart()) outcome.given_order_bound = given_bound;
    return outcome;
  }

 private:
  void pack(Candidate& candidate) const {
    try_packing(candidate);
    const std::optional<Error>& collision = candidate.packer.pin_collision();
    if (collision && !candidate.keeps_pins_apart()) throw Error(*collision);
  }

  /// Rectangles go first, so that no permission makes a plan worse. They win a tie, unless a slice
  /// saves a copy.
  void try_packing(Candidate& candidate) const {
    if (std::exchange(candidate.was_tried, true)) return;
    Solution& solution = candidate.solution;
    if (!candidate.packer.pin_collision())
      solution = candidate.packer.pack(job_.strategy, job_.search);
    const Bytes bound = candidate.lowered.bound.bytes();
    const Bytes good_enough = job_.search.goal(bound);
    const bool has_slices = std::ranges::any_of(
        aliased_.operators(), [](const Operator& op) { return !op.slices.empty(); });
    if ((solution.arena.value_or(max_bytes) <= good_enough && !has_slices) ||
        !may_gain_by_shapes(candidate.schedule, candidate.lowered, job_.strategy))
      return;
    if (job_.search.rules_out(bound) && !has_slices_or_overlaps(aliased_)) return;

    auto [shaped, bound_of_choices] = choose_joins(candidate.schedule, job_, solution.arena);
    candidate.bound_of_choices = bound_of_choices;
    if (!shaped) return;
    const Bytes plain = solution.arena.value_or(max_bytes);
    const bool saves_copy = !shaped->lowered.tensors.slices.empty();
    if (shaped->solution.arena >= plain &&
        !(saves_copy && shaped->solution.arena <= std::max(plain, good_enough)))
      return;
    candidate.lowered = std::move(shaped->lowered);
    candidate.solution = std::move(shaped->solution);
    candidate.shaped_peak = std::move(shaped->peak);
  }

  /// Two pins may collide in one order and not in another. Asking is slow, so the search does that
  /// only if they collide in the given one.
  [[nodiscard]] std::optional<Candidate> find_better_order(const Candidate& given) const {
    const SearchOptions& budget = job_.search;
    OrderSearch search{
        .peak_load =
            [&](const Order& order) { return peak_load_of({aliased_, order}, job_.assumed); },
        .effort = budget.effort,
        .may_go_on = budget.permit(time_for_order)};
    if (given.packer.pin_collision()) {
      search.is_allowed = [&](const Order& order) {
        return !Candidate(aliased_, order, job_).packer.pin_collision();
      };
    }
    const Order order = min_peak_order(aliased_, given.schedule.order, job_.assumed, search);
    if (order == given.schedule.order) return std::nullopt;
    Candidate found(aliased_, order, job_);
    if (found.packer.pin_collision()) return std::nullopt;
    return found;
  }

  /// What the packer proves is true of its problem, which may be harder than it had to be.
  [[nodiscard]] Bytes bound_in_order(const Candidate& candidate) const {
    const Fidelity fidelity = candidate.lowered.fidelity;
    const bool is_as_hard = is_tight_ && (!job_.state || job_.state->is_best_placed());
    if (is_as_hard && fidelity == Fidelity::exact) return candidate.solution.bound.arena;

    OrderBound bound = is_tight_ ? candidate.lowered.bound
                                 : bound_of({least_, candidate.schedule.order}, job_.assumed);
    bound.load += others_state_;
    if (is_as_hard && fidelity == Fidelity::same_load) {
      bound.load = std::max(bound.load, candidate.solution.bound.live_together);
    }
    Bytes proved = bound.bytes();
    if (is_as_hard && !has_optional_views(aliased_))
      proved = std::max(proved, candidate.bound_of_choices);
    const Bytes arena = candidate.solution.arena.value_or(0);
    if (arena > job_.search.goal(proved) && has_slices_or_overlaps(least_)) {
      proved =
          std::max(proved, prove_bound_of_shapes({least_, candidate.schedule.order}, job_, arena));
    }
    return proved;
  }

  [[nodiscard]] Bytes bound_in_any_order(const Candidate& best, std::optional<Bytes> load) const {
    if (!load) return bound_in_order(best);
    return std::max(std::max(*load, largest_storage(least_, job_.assumed)) + others_state_,
                    best.lowered.bound.pinned_end);
  }

  [[nodiscard]] GraphOutcome conclude(Candidate& chosen, Bytes lower_bound) const {
    Solution& solution = chosen.solution;
    // The packer gives up at its own bound. If that proves too little, the user needs an arena.
    if (!solution.arena && !job_.search.rules_out(lower_bound)) {
      const ProblemBound proved = solution.bound;
      solution = chosen.packer.pack(job_.strategy, {.effort = 0, .reserved = job_.search.reserved});
      solution.bound = proved;
    }
    if (solution.arena && job_.state) {
      job_.state->place_state(chosen.schedule, chosen.lowered, solution.offsets);
    }

    GraphOutcome outcome{.peak = chosen.shaped_peak.value_or(chosen.packer.peak()),
                         .lower_bound = lower_bound,
                         .order = chosen.schedule.order};
    outcome.planned = planned_graph(chosen.schedule, chosen.lowered.tensors, solution.offsets);
    if (!chosen.is_shaped()) describe_peak(chosen.lowered, outcome.planned, outcome.peak);
    find_peak_step(outcome.planned, outcome.peak);
    if (solution.arena) relate_to_original(flat_, tied_, outcome.planned);
    solution.offsets = {};
    if (chosen.is_shaped()) solution.bound.arena = std::max(solution.bound.arena, lower_bound);
    outcome.solution = std::move(solution);
    return outcome;
  }

  const TiedGraph& tied_;
  const Job& job_;
  FlatGraph flat_;
  /// Whether no other plan of the bodies, and no other route for the ties, needs less.
  bool is_tight_;
  Graph aliased_;
  /// The same with each body at its lower bound, and with no copy for a tie.
  Graph least_;
  Bytes others_state_;
};

}  // namespace

std::optional<SharedState> share_state(std::span<const Graph> graphs, const Room& room) {
  if (graphs.size() == 1 && room.reserved.empty()) return std::nullopt;
  return SharedState(graphs, room, [&](const Problem& problem) {
    return Packer(problem, room.alignment).pack(find_strategy("largest-first"), {}).offsets;
  });
}

void relate_to_original(const FlatGraph& flat, const TiedGraph& tied, PlannedGraph& planned) {
  add_inner_tensors(flat, planned);
  tied.restore(planned);
  relate_to_source(tied.original(), planned);
}

Order given_order_with_notes(const TiedGraph& tied, const Job& job) {
  const Graph& graph = tied.original();
  if (const auto note = note_on_dynamic_tensors(graph)) send_note(job.options, *note);
  if (job.assumed.aliasing == Aliasing::all) {
    if (const auto note = note_on_withheld_types(graph)) send_note(job.options, *note);
  }
  if (has_slices_or_overlaps(graph) && has_several_streams(graph)) {
    send_note(job.options, {graph.source()},
              "its slices and overlaps are not used, as it runs on several streams");
  }
  if (count_slices_and_overlaps(tied.with_state()) < count_slices_and_overlaps(graph)) {
    send_note(job.options, {graph.source()},
              "the slices and overlaps of tied tensors are not used");
  }
  if (job.options.memories.empty() && names_memories(graph)) {
    send_note(job.options, {graph.source()},
              "its tensors' memories are not used without " + mention(OptionId::memories));
  }
  Order given = given_order(graph);
  if (job.options.order != OrderPolicy::given || is_listed_order(graph, given)) return given;
  send_note(job.options, {graph.source()},
            "the operators are not listed in a runnable order, so they were sorted; run "
            "them in the plan's order");
  return given;
}

GraphOutcome plan_graph_in_order(const TiedGraph& tied, const Order& order, const Job& job) {
  return GraphPlanner(tied, job).plan_in_order(order);
}

GraphOutcome plan_graph(const TiedGraph& tied, const Job& job) {
  const Order given = given_order_with_notes(tied, job);
  const GraphPlanner planner(tied, job);
  return job.options.order == OrderPolicy::min_peak ? planner.plan_in_any_order(given)
                                                    : planner.plan_in_order(given);
}

}  // namespace memplan
