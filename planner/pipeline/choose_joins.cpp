#include "pipeline/choose_joins.hpp"

#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "lower/join_forest.hpp"
#include "lower/unshared_boxes.hpp"
#include "model/graph_edits.hpp"
#include "pipeline/peak.hpp"

namespace memplan {
namespace {

/// A bound that holds for any arena.
constexpr Bytes nothing_proved = 0;

constexpr std::size_t most_joins_to_exhaust = 10;
/// Even two tensors that are written in place can be worth parting, but only this few are tried.
constexpr std::size_t most_buffers_to_exhaust = 32;

// Parts of the effort: for packing each choice, for all the choices together, and for a proof.
constexpr double share_of_choice = 0.004;
constexpr double share_of_choices = 0.15;
constexpr double share_of_proof = 0.05;
/// For lowering a choice, which the packer does not count.
constexpr std::uint64_t steps_per_buffer = 2'000;

/// A search that counts its work whatever the time limit, and that the job's can still end.
SearchOptions with_share_of(const SearchOptions& whole, double share, Bytes best_arena) {
  SearchOptions part = whole;
  part.effort = share * whole.effort;
  part.deadline.reset();
  part.on_progress = [&whole, best_arena](const Progress& progress) {
    return whole.go_on(std::min(best_arena, progress.best_arena), 0);
  };
  return part;
}

class JoinChooser {
 public:
  JoinChooser(const Schedule& schedule, const Job& job, std::optional<Bytes> rival)
      : schedule_(schedule),
        job_(job),
        apart_(lower_apart(schedule, job.assumed)),
        buffers_(schedule, apart_,
                 job.state ? job.state->problem_around(schedule, apart_.lowered)
                           : apart_.lowered.problem,
                 job.assumed.alignment),
        rival_(rival.value_or(max_bytes)),
        goal_(job.search.goal(apart_.lowered.bound.bytes())),
        random_(job.search.seed) {}

  JoinChoice choose() && {
    const bool may_search = job_.strategy.searches() && job_.search.may_search();
    try_in_turn(slices_first(), rival_);
    Bytes bound = nothing_proved;
    if (may_search && buffers_.joins.size() <= most_joins_to_exhaust &&
        buffers_.parts.buffers.size() <= most_buffers_to_exhaust) {
      bound = try_every_choice();
    } else {
      try_cautious_choices();
      if (may_search) climb();
    }
    if (!best_) return {};
    if (may_search && best_->arena() > std::max(goal_, best_->solution.bound.arena))
      finish_packing(*best_);
    if (buffers_.joins.empty()) bound = best_->solution.bound.arena;
    return {describe(*best_), has_every_choice() ? bound : nothing_proved};
  }

 private:
  struct Choice {
    /// By priority: the joins that were asked for.
    std::vector<Join> wanted;
    /// Those that are not taken.
    std::vector<Join> declined;
    BlockProblem blocks;
    Solution solution;
    Bytes copied_bytes = 0;

    [[nodiscard]] Bytes arena() const { return solution.arena.value_or(max_bytes); }
  };

  /// The lesser is the better. All arenas that meet the goal count as equal.
  [[nodiscard]] std::pair<Bytes, Bytes> rank(Bytes arena, Bytes copied_bytes) const {
    return {std::max(arena, goal_), copied_bytes};
  }

  [[nodiscard]] bool is_settled() const {
    return best_ && best_->arena() <= goal_ && best_->copied_bytes == 0;
  }

  [[nodiscard]] bool may_go_on() const {
    const bool has_steps =
        static_cast<double>(steps_) < share_of_choices * job_.search.effort * steps_per_effort;
    return has_steps && job_.search.go_on(std::min(rival_, best_ ? best_->arena() : max_bytes), 0);
  }

  /// An input that lives on in its other views is more than a forest can follow.
  [[nodiscard]] bool has_every_choice() const {
    const std::span<const Buffer> buffers = apart_.lowered.problem.buffers();
    return buffers_.joins.size() == apart_.joins.size() &&
           std::ranges::all_of(apart_.joins, [&](const Join& join) {
             return join.is_slice ||
                    buffers[join.input.buffer].upper == buffers[join.output.buffer].lower + 1;
           });
  }

  [[nodiscard]] std::vector<Join> slices_first() const {
    std::vector<Join> joins = buffers_.joins;
    std::ranges::stable_partition(joins, &Join::is_slice);
    return joins;
  }

  /// Returns what it proves of that choice.
  Bytes try_choice(const JoinForest& forest, std::vector<Join> wanted) {
    steps_ += (2 * forest.work()) + (steps_per_buffer * buffers_.parts.buffers.size());
    Choice choice{std::move(wanted), {}, forest.problem()};
    for (const Join& join : buffers_.joins) {
      if (forest.has_taken(join)) continue;
      choice.declined.push_back(join);
      if (join.is_slice) choice.copied_bytes += join.bytes;
    }
    const Packer packer(choice.blocks.problem, job_.assumed.alignment);
    if (packer.pin_collision()) return max_bytes;
    const auto is_no_better = [&](Bytes arena) {
      return best_ && rank(arena, choice.copied_bytes) >= rank(best_->arena(), best_->copied_bytes);
    };
    if (is_no_better(packer.bound().arena)) return packer.bound().arena;

    SearchOptions search = with_share_of(job_.search, share_of_choice, rival_);
    search.capacity.reset();
    search.good_enough = goal_;
    choice.solution = packer.pack(job_.strategy, search);
    steps_ += choice.solution.steps;
    const Bytes bound = choice.solution.bound.arena;
    if (!is_no_better(choice.arena())) best_.emplace(std::move(choice));
    return bound;
  }

  /// A block that is taller than an arena at hand is of no use.
  void try_in_turn(std::vector<Join> wanted, Bytes most_bytes) {
    JoinForest forest(buffers_);
    for (const Join& join : wanted) forest.take_if_safe(join, most_bytes);
    try_choice(forest, std::move(wanted));
  }

  /// Returns the least that any choice needs, as far as that is proved.
  Bytes try_every_choice() {
    Bytes bound = max_bytes;
    for (std::uint32_t subset = 1U << buffers_.joins.size(); subset-- > 0;) {
      if (is_settled() || !may_go_on()) return nothing_proved;
      std::vector<Join> wanted;
      for (std::size_t i = 0; i < buffers_.joins.size(); ++i) {
        if ((subset >> i & 1U) != 0) wanted.push_back(buffers_.joins[i]);
      }
      JoinForest forest(buffers_);
      const auto has_taken = [&](const Join& join) { return forest.has_taken(join); };
      // A choice that takes more than it asks for is also another subset's.
      if (!forest.take_together(wanted) ||
          std::ranges::count_if(buffers_.joins, has_taken) > std::ssize(wanted))
        continue;
      bound = std::min(bound, try_choice(forest, std::move(wanted)));
    }
    return bound;
  }

  /// Each join makes a block more rigid, so these take fewer, or in another order.
  void try_cautious_choices() {
    if (buffers_.joins.empty()) return;
    std::vector<Join> largest_first = buffers_.joins;
    std::ranges::stable_sort(largest_first, std::greater<>(), &Join::bytes);
    std::vector<Join> unpinned = slices_first();
    std::erase_if(unpinned, [&](const Join& join) {
      return buffers_.parts.buffers[join.input.buffer].offset.has_value() !=
             buffers_.parts.buffers[join.output.buffer].offset.has_value();
    });
    std::vector<Join> in_place = buffers_.joins;
    std::erase_if(in_place, [](const Join& join) { return join.is_slice; });
    for (const std::vector<Join>& wanted : {unpinned, largest_first, in_place, {}}) {
      if (!best_ || best_->arena() > goal_) try_in_turn(wanted, goal_);
    }
  }

  /// Changes the best choice by one join at a time: it puts first one that was declined, or drops
  /// one where the arena is too high.
  void climb() {
    const std::size_t patience = 4 * buffers_.joins.size();
    for (std::size_t misses = 0; misses < patience && best_ && !is_settled() && may_go_on();
         ++misses) {
      const auto before = rank(best_->arena(), best_->copied_bytes);
      std::vector<Join> wanted = best_->wanted;
      const std::vector<std::size_t> too_high = find_too_high(*best_);
      const std::size_t options = best_->declined.size() + too_high.size();
      if (options == 0) return;
      const std::size_t option = random_.below(options);
      if (option < too_high.size()) {
        wanted.erase(wanted.begin() + static_cast<std::ptrdiff_t>(too_high[option]));
      } else {
        wanted.insert(wanted.begin(), best_->declined[option - too_high.size()]);
      }
      try_in_turn(std::move(wanted), std::max(goal_, best_->arena()));
      if (rank(best_->arena(), best_->copied_bytes) < before) misses = 0;
    }
  }

  /// Indices into its wanted joins: those of the blocks that are live beside the highest one.
  [[nodiscard]] std::vector<std::size_t> find_too_high(const Choice& choice) const {
    const std::span<const Buffer> blocks = choice.blocks.problem.buffers();
    if (choice.arena() <= goal_) return {};
    const auto top_of = [&](const Buffer& block) {
      return choice.solution.offsets[static_cast<std::size_t>(&block - blocks.data())] +
             block.bytes;
    };
    const Buffer& highest = *std::ranges::max_element(blocks, {}, top_of);
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < choice.wanted.size(); ++i) {
      const Buffer& block = blocks[choice.blocks.slots[choice.wanted[i].output.buffer].buffer];
      if (block.lower < highest.upper && highest.lower < block.upper) found.push_back(i);
    }
    return found;
  }

  void finish_packing(Choice& choice) const {
    SearchOptions search = job_.search;
    search.capacity.reset();
    search.good_enough = goal_;
    search.on_progress = [&](const Progress& progress) {
      const bool is_of_use = progress.lower_bound <= std::min(rival_, choice.arena());
      return is_of_use && job_.search.go_on(std::min({rival_, choice.arena(), progress.best_arena}),
                                            apart_.lowered.bound.bytes());
    };
    Solution solution =
        Packer(choice.blocks.problem, job_.assumed.alignment).pack(job_.strategy, search);
    solution.bound.arena = std::max(solution.bound.arena, choice.solution.bound.arena);
    if (solution.arena <= choice.arena()) choice.solution = std::move(solution);
  }

  ShapedPacking describe(Choice& choice) {
    Peak peak = Packer(choice.blocks.problem, job_.assumed.alignment).peak();
    choice.solution.offsets = choice.blocks.offsets_from(choice.solution.offsets);
    if (job_.state) job_.state->place_state(schedule_, apart_.lowered, choice.solution.offsets);
    describe_peak(buffers_.parts, apart_.lowered.problem.buffers(), choice.solution.offsets, peak);
    peak.time = buffers_.footprints.tick_of(peak.time);
    record_permissions_taken(schedule_, job_.assumed.aliasing, choice.solution.offsets,
                             apart_.lowered.tensors);
    return {apart_.lowered, std::move(choice.solution), std::move(peak)};
  }

  const Schedule& schedule_;
  const Job& job_;
  Apart apart_;
  JoinableBuffers buffers_;
  Bytes rival_;
  Bytes goal_;
  Random random_;
  std::optional<Choice> best_;
  std::uint64_t steps_ = 0;
};

}  // namespace

bool may_gain_by_shapes(const Schedule& schedule, const Lowered& lowered,
                        const Strategy& strategy) {
  if (strategy.pack_boxes == nullptr || schedule.clocks) return false;
  if (has_slices_or_overlaps(schedule.graph)) return true;
  const bool has_few = lowered.in_place_count > 0 &&
                       lowered.in_place_count <= most_joins_to_exhaust &&
                       lowered.problem.buffers().size() + lowered.tensors.overwrites.size() <=
                           most_buffers_to_exhaust;
  return strategy.searches() && (lowered.has_shrinking_overwrite || has_few);
}

JoinChoice choose_joins(const Schedule& schedule, const Job& job, std::optional<Bytes> rival) {
  return JoinChooser(schedule, job, rival).choose();
}

Bytes prove_bound_of_shapes(const Schedule& schedule, const Job& job, Bytes arena) {
  const std::optional<Graph> graph = with_views_as_slices(schedule.graph);
  if (!graph || !job.strategy.searches() || !job.search.may_search()) return nothing_proved;
  const Schedule relaxed(*graph, schedule.order);
  const Apart apart = lower_apart(relaxed, job.assumed);
  JoinableBuffers buffers(relaxed, apart, apart.lowered.problem, job.assumed.alignment);
  buffers.parts.boxes =
      unshared_boxes(buffers.footprints, apart.lowered.problem.buffers(), apart.joins);

  const Packer packer(std::move(buffers.parts).into_problem(), job.assumed.alignment);
  if (packer.pin_collision()) return nothing_proved;
  SearchOptions search = with_share_of(job.search, share_of_proof, arena);
  search.capacity.reset();
  search.good_enough = 0;
  return std::min(packer.pack(job.strategy, search).bound.arena, arena);
}

}  // namespace memplan
