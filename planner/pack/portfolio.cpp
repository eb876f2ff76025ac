#include "pack/portfolio.hpp"

#include <algorithm>
#include <utility>

#include "pack/largest_first.hpp"
#include "pack/rankings.hpp"
#include "pack/search/improve.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

/// About a second of work.
constexpr std::uint64_t largest_first_steps = 300'000'000;

constexpr std::size_t most_items_for_exact = 500;
constexpr double brief_share = 0.15;

bool wants_more(const Packing& best, const Instance& instance, const SearchOptions& options) {
  return best.arena > options.goal(instance.lower_bound) &&
         options.go_on(best.arena, instance.lower_bound);
}

Packing best_skyline(const Instance& instance, std::span<const Ranking> rankings,
                     const SearchOptions& options) {
  SkylinePacker skyline(instance);
  Packing best = skyline.pack(rank_items(instance, rankings.front()));
  for (const Ranking ranking : rankings.subspan(1)) {
    if (!wants_more(best, instance, options)) break;
    Packing packing = skyline.pack(rank_items(instance, ranking));
    if (packing.arena < best.arena) best = std::move(packing);
  }
  return best;
}

}  // namespace

StrategyResult pack_auto(const Instance& instance, const SearchOptions& options) {
  Packing best = best_skyline(instance, all_rankings, options);
  if (wants_more(best, instance, options)) {
    if (auto by_size = try_largest_first(instance, best.arena, largest_first_steps)) {
      best = *std::move(by_size);
    }
  }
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
  Packing fallback = best_skyline(instance, std::span(all_rankings).first(1), options);
  return improve(instance, std::move(fallback), options, Methods::exact_only);
}

}  // namespace memplan
