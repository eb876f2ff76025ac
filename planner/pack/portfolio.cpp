#include "pack/portfolio.hpp"

#include <algorithm>
#include <utility>

#include "pack/first_fit.hpp"
#include "pack/rankings.hpp"
#include "pack/search/improve.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

/// About a second of work.
constexpr std::uint64_t first_fit_steps = 300'000'000;

// Skyline passes over so many items in all take seconds. After them, the last thousandth of the
// arena is not worth further steps.
constexpr std::uint64_t items_before_tolerance = 2'000'000;
constexpr Bytes tolerance_divisor = 1'000;

constexpr std::size_t most_items_for_exact = 500;
constexpr double brief_share = 0.15;

bool wants_more(const Packing& best, const Instance& instance, const SearchOptions& options) {
  return best.arena > options.goal(instance.lower_bound) &&
         options.go_on(best.arena, instance.lower_bound);
}

/// A capacity or a time limit says what the user wants, so those have no tolerance.
void allow_for_tolerance(const Instance& instance, std::size_t passes, SearchOptions& options) {
  const std::uint64_t affordable =
      scaled_work(items_before_tolerance, std::max(options.effort, 1.0));
  if (passes * instance.items.size() < affordable || options.capacity || options.deadline) return;
  const Bytes near_bound = instance.lower_bound + (instance.lower_bound / tolerance_divisor);
  options.good_enough = std::max(options.good_enough, near_bound);
}

/// It may raise `options.good_enough`.
Packing best_skyline(const Instance& instance, SearchOptions& options) {
  SkylinePacker skyline(instance);
  Packing best = skyline.pack(rank_items(instance, all_rankings.front()));
  for (std::size_t passes = 1; passes < all_rankings.size(); ++passes) {
    allow_for_tolerance(instance, passes, options);
    if (!wants_more(best, instance, options)) break;
    if (auto packing =
            skyline.try_to_beat(best.arena, rank_items(instance, all_rankings.at(passes))))
      best = *std::move(packing);
  }
  return best;
}

/// Unlike a skyline, first fit fills the holes that it has left, such as those of alignment.
void improve_by_first_fit(const Instance& instance, const SearchOptions& options, Packing& best) {
  const std::uint64_t steps = first_fit_steps + (steps_per_item_placed * instance.items.size());
  const bool has_alignments =
      std::ranges::any_of(instance.items, [](const Item& item) { return item.alignment > 1; });
  for (const Ranking ranking : {Ranking::size, Ranking::alignment}) {
    if (ranking == Ranking::alignment && !has_alignments) continue;
    if (!wants_more(best, instance, options)) return;
    const WorkBudget budget(steps, [&] { return wants_more(best, instance, options); });
    if (auto packing = try_first_fit(instance, rank_items(instance, ranking), best.arena, budget))
      best = *std::move(packing);
  }
}

}  // namespace

StrategyResult pack_auto(const Instance& instance, const SearchOptions& given) {
  SearchOptions options = given;
  Packing best = best_skyline(instance, options);
  improve_by_first_fit(instance, options, best);
  if (instance.items.size() > most_items_for_exact) {
    return improve(instance, std::move(best), options, Methods::all);
  }

  // What the quick lanes can close, they close soon. After that, all the effort is best spent on
  // exact search, and spending it just as `exact` does means that `auto` never loses to it.
  SearchOptions brief = options;
  brief.effort = brief_share * options.effort;
  brief.deadline.reset();
  brief.on_progress = [&](const Progress& progress) { return options.go_on(progress); };
  StrategyResult first = improve(instance, std::move(best), brief, Methods::all);
  const bool is_settled = first.packing.arena <= options.goal(first.lower_bound) ||
                          options.rules_out(first.lower_bound);
  if (is_settled || !options.may_search() ||
      !options.go_on(first.packing.arena, first.lower_bound)) {
    return first;
  }

  SearchOptions full = options;
  full.on_progress = [&](const Progress& progress) {
    return options.go_on(std::min(progress.best_arena, first.packing.arena),
                         std::max(progress.lower_bound, first.lower_bound));
  };
  StrategyResult second = pack_exact(instance, full);
  second.lower_bound = std::max(second.lower_bound, first.lower_bound);
  if (first.packing.arena < second.packing.arena) second.packing = std::move(first.packing);
  return second;
}

StrategyResult pack_exact(const Instance& instance, const SearchOptions& options) {
  Packing fallback = SkylinePacker(instance).pack(rank_items(instance, all_rankings.front()));
  return improve(instance, std::move(fallback), options, Methods::exact_only);
}

}  // namespace memplan
