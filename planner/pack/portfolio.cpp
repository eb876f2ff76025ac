#include "pack/portfolio.hpp"

#include <utility>

#include "pack/largest_first.hpp"
#include "pack/rankings.hpp"
#include "pack/search/improve.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

/// About a second of work.
constexpr std::uint64_t largest_first_steps = 300'000'000;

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

PackResult pack_auto(const Instance& instance, const SearchOptions& options) {
  Packing best = best_skyline(instance, all_rankings, options);
  if (wants_more(best, instance, options)) {
    if (auto classic = try_largest_first(instance, best.arena, largest_first_steps))
      best = *std::move(classic);
  }
  return improve(instance, std::move(best), options, Methods::all);
}

PackResult pack_exact(const Instance& instance, const SearchOptions& options) {
  Packing fallback = best_skyline(instance, std::span(all_rankings).first(1), options);
  return improve(instance, std::move(fallback), options, Methods::exact_only);
}

}  // namespace memplan
