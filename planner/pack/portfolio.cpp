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

// On so many items each further step takes seconds, which the last thousandth is not worth.
constexpr std::size_t most_items_without_tolerance = 300'000;
constexpr double tolerance = 0.001;

constexpr std::size_t most_items_for_exact = 500;
constexpr double brief_share = 0.15;

bool wants_more(const Packing& best, const Instance& instance, const SearchOptions& options) {
  return best.arena > options.goal(instance.lower_bound) &&
         options.go_on(best.arena, instance.lower_bound);
}

Packing best_skyline(const Instance& instance, const SearchOptions& options) {
  SkylinePacker skyline(instance);
  Packing best = skyline.pack(rank_items(instance, all_rankings.front()));
  for (const Ranking ranking : std::span(all_rankings).subspan(1)) {
    if (!wants_more(best, instance, options)) break;
    if (auto packing = skyline.try_to_beat(best.arena, rank_items(instance, ranking)))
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

/// A capacity or a time limit says what the user wants, so it is left alone.
SearchOptions with_tolerance(const Instance& instance, SearchOptions options) {
  if (instance.items.size() <= most_items_without_tolerance || options.capacity || options.deadline)
    return options;
  const double slack =
      tolerance * static_cast<double>(instance.lower_bound) / std::max(options.effort, 1.0);
  options.good_enough =
      std::max(options.good_enough, instance.lower_bound + static_cast<Bytes>(slack));
  return options;
}

}  // namespace

StrategyResult pack_auto(const Instance& instance, const SearchOptions& given) {
  const SearchOptions options = with_tolerance(instance, given);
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
