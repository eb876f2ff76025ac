#include "pack/boxes/box_strategies.hpp"

#include <algorithm>

#include "pack/boxes/separation_search.hpp"
#include "pack/first_fit.hpp"
#include "pack/portfolio.hpp"
#include "pack/rankings.hpp"

namespace memplan {
namespace {

/// The part of the effort that the shapes get, beyond what the rectangles do.
constexpr double share_of_shapes = 0.5;
/// A search's memory and the cost of its restarts grow with these.
constexpr std::size_t most_pairs_of_boxes = 1'000'000;
constexpr std::uint64_t least_round_steps = 100'000;
constexpr std::uint64_t round_steps_per_separation = 500;
constexpr std::uint64_t most_round_steps = 100'000'000;

class BoxPacker {
 public:
  BoxPacker(const BoxInstance& instance, const SearchOptions& options)
      : instance_(instance),
        rectangles_(instance.rectangles()),
        options_(options),
        random_(options.seed),
        result_{.packing = {.arena = ~Bytes{0}}, .lower_bound = instance.lower_bound()} {}

  StrategyResult pack() && {
    try_order(rank_items(rectangles_, Ranking::size));
    for (const Ranking ranking : all_rankings) {
      if (ranking != Ranking::size && wants_more()) try_order(rank_items(rectangles_, ranking));
    }
    try_rectangles();
    if (options_.may_search() && wants_more()) search();
    return std::move(result_);
  }

 private:
  [[nodiscard]] Bytes goal() const { return options_.goal(result_.lower_bound); }

  [[nodiscard]] bool wants_more() const {
    return result_.packing.arena > goal() && !options_.rules_out(result_.lower_bound) &&
           options_.go_on(result_.packing.arena, result_.lower_bound);
  }

  [[nodiscard]] bool may_spend_more() const {
    const double budget = share_of_shapes * options_.effort * steps_per_effort;
    return (options_.deadline || static_cast<double>(result_.steps) < budget) && wants_more();
  }

  Packing try_order(const std::vector<std::uint32_t>& order) {
    Packing packing = instance_.first_fit(order, result_.steps);
    if (packing.arena < result_.packing.arena) {
      result_.packing = packing;
      order_ = order;
    }
    return packing;
  }

  /// What that search proves is not true of the shapes, and it must leave them some time.
  void try_rectangles() {
    const Bytes arena = result_.packing.arena;
    if (arena <= goal() || arena <= rectangles_.lower_bound || !instance_.packs_as_rectangles())
      return;
    const SearchOptions inner{.good_enough = goal(),
                              .effort = options_.effort,
                              .threads = options_.threads,
                              .seed = options_.seed,
                              .on_progress = [&](const Progress& progress) {
                                return progress.lower_bound < arena &&
                                       options_.go_on(std::min(arena, progress.best_arena),
                                                      result_.lower_bound);
                              }};
    Packing packing = pack_auto(rectangles_, inner).packing;
    if (packing.arena >= arena) return;
    // Taken from the bottom up, each block can only sink into the room that the shapes leave.
    std::ranges::stable_sort(order_, {}, [&](std::uint32_t item) { return packing.offsets[item]; });
    result_.packing = std::move(packing);
    if (wants_more()) try_order(std::vector(order_));
  }

  void search() {
    std::uint64_t steps = least_round_steps;
    std::optional<SeparationSearch> exact;
    if (auto separations = find_separations(instance_, most_pairs_of_boxes)) {
      steps += round_steps_per_separation * separations->size();
      exact.emplace(instance_, *std::move(separations), options_.seed);
    }
    while (may_spend_more()) {
      const Bytes gap = result_.packing.arena - result_.lower_bound;
      // A tight target prunes best, a middle one halves the gap, and the last proves the best.
      for (const double fraction : {1.0, 0.5, 0.0}) {
        if (exact && may_spend_more()) aim_at(fraction, *exact, steps);
      }
      if (result_.packing.arena - result_.lower_bound < gap) continue;
      for (const std::uint64_t end = result_.steps + steps;
           result_.steps < end && may_spend_more();) {
        std::vector<std::uint32_t> order = order_;
        promote_high_items(order, rectangles_, try_order(order), goal(), random_);
        order_ = std::move(order);
      }
      steps = std::max(steps, std::min(steps + (steps / 2), most_round_steps));
    }
  }

  /// At the size that lies a fraction of the way from just under the best arena to the goal.
  void aim_at(double fraction, SeparationSearch& exact, std::uint64_t steps) {
    const Bytes unit = exact.granularity();
    const Bytes just_under = (result_.packing.arena - 1) / unit * unit;
    const Bytes multiples = (just_under - std::min(goal(), just_under)) / unit;
    const auto skipped = static_cast<Bytes>(static_cast<double>(multiples) * fraction);
    const Bytes target = std::max(goal(), just_under - (unit * std::min(skipped, multiples)));

    SeparationSearch::Result found = exact.solve(target, result_.packing, steps);
    result_.steps += found.steps;
    if (found.packing) result_.packing = *std::move(found.packing);
    if (found.is_refuted)
      result_.lower_bound = std::min(((target / unit) + 1) * unit, result_.packing.arena);
  }

  const BoxInstance& instance_;
  const Instance& rectangles_;
  const SearchOptions& options_;
  Random random_;
  StrategyResult result_;
  /// The one that feedback goes on from.
  std::vector<std::uint32_t> order_;
};

}  // namespace

StrategyResult pack_boxes_largest_first(const BoxInstance& instance,
                                        const SearchOptions& /*options*/) {
  StrategyResult result{.lower_bound = instance.lower_bound()};
  result.packing =
      instance.first_fit(rank_items(instance.rectangles(), Ranking::size), result.steps);
  if (!instance.packs_as_rectangles()) return result;
  Packing plain = pack_largest_first(instance.rectangles());
  if (plain.arena < result.packing.arena) result.packing = std::move(plain);
  return result;
}

StrategyResult pack_boxes_auto(const BoxInstance& instance, const SearchOptions& options) {
  return BoxPacker(instance, options).pack();
}

}  // namespace memplan
