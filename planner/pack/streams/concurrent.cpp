#include "pack/streams/concurrent.hpp"

#include <algorithm>

#include "pack/portfolio.hpp"
#include "pack/rankings.hpp"
#include "pack/streams/concurrent_bound.hpp"
#include "pack/streams/exhaustive.hpp"

namespace memplan {
namespace {

/// Each stage's part of the effort.
constexpr double share = 0.25;
/// What a unit of the work on a flow costs.
constexpr double steps_per_flow_unit = 30;

class StreamPacker {
 public:
  StreamPacker(const StreamConflicts& conflicts, const SearchOptions& options)
      : conflicts_(conflicts),
        instance_(conflicts.instance()),
        options_(options),
        result_(pack_streams_largest_first(conflicts, options)),
        best_order_(rank_items(instance_, Ranking::size)) {}

  StrategyResult pack() {
    if (wants_more() && options_.may_search()) raise_bound();
    const double most_for_rankings = std::max(options_.effort, 1.0) * steps_per_effort / 2;
    for (const Ranking ranking : all_rankings) {
      if (static_cast<double>(result_.steps) > most_for_rankings) break;
      if (ranking != Ranking::size && wants_more()) try_order(rank_items(instance_, ranking));
    }
    if (wants_more() && instance_.pins.empty()) try_lengthened_lifetimes();
    if (wants_more() && options_.may_search() &&
        conflicts_.member_count() <= most_members_to_exhaust) {
      search_exhaustively(conflicts_, goal(), static_cast<std::uint64_t>(std::min(budget(), 1e18)),
                          result_);
    }
    Random random(options_.seed);
    std::vector<std::uint32_t> order = best_order_;
    while ((options_.deadline || static_cast<double>(result_.steps) < budget()) && wants_more()) {
      promote_high_items(order, instance_, try_order(order), goal(), random);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] Bytes goal() const { return options_.goal(result_.lower_bound); }
  [[nodiscard]] double budget() const { return share * options_.effort * steps_per_effort; }

  [[nodiscard]] bool wants_more() const {
    return result_.packing.arena > goal() && !options_.rules_out(result_.lower_bound) &&
           options_.go_on(result_.packing.arena, result_.lower_bound);
  }

  void raise_bound() {
    const WorkBudget work(scaled_work(1, budget() / steps_per_flow_unit), options_.permit(share));
    result_.lower_bound = result_.live_together =
        heaviest_conflicting_set(conflicts_, result_.packing, result_.lower_bound, work);
  }

  Packing try_order(const std::vector<std::uint32_t>& order) {
    Packing packing = conflicts_.first_fit(order, result_.steps);
    if (packing.arena < result_.packing.arena) {
      result_.packing = packing;
      best_order_ = order;
    }
    return packing;
  }

  /// Keeping each buffer until every stream is sure of its death is safe, and loses little where
  /// the streams wait for each other often.
  void try_lengthened_lifetimes() {
    std::vector<Item> items = instance_.items;
    for (Item& item : items) {
      item.upper = std::ranges::max(conflicts_.lifetimes().known_dead_of(item.buffer));
    }
    const Instance lengthened = make_instance(std::move(items), {});
    if (lengthened.lower_bound >= result_.packing.arena) return;

    const SearchOptions inner{
        .good_enough = goal(),
        .effort = share * options_.effort,
        .threads = options_.threads,
        .seed = options_.seed,
        .on_progress = [&](const Progress& /*progress*/) { return wants_more(); }};
    Packing packing = pack_auto(lengthened, inner).packing;
    packing.arena = arena_of(instance_, packing.offsets);
    if (packing.arena < result_.packing.arena) result_.packing = std::move(packing);
  }

  const StreamConflicts& conflicts_;
  const Instance& instance_;
  const SearchOptions& options_;
  StrategyResult result_;
  std::vector<std::uint32_t> best_order_;
};

}  // namespace

StrategyResult pack_streams_largest_first(const StreamConflicts& conflicts,
                                          const SearchOptions& /*options*/) {
  const Bytes bound = concurrent_lower_bound(conflicts);
  StrategyResult result{.lower_bound = bound, .live_together = bound};
  result.packing =
      conflicts.first_fit(rank_items(conflicts.instance(), Ranking::size), result.steps);
  return result;
}

StrategyResult pack_streams_auto(const StreamConflicts& conflicts, const SearchOptions& options) {
  return StreamPacker(conflicts, options).pack();
}

}  // namespace memplan
