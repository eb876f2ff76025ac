#include "pack/portfolio.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "pack/largest_first.hpp"
#include "pack/random.hpp"
#include "pack/rankings.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

/// Those that most often meet the bound on training steps come first.
constexpr std::array rankings = {Ranking::area,     Ranking::earliest_start, Ranking::size,
                                 Ranking::duration, Ranking::busiest_slice,  Ranking::latest_end};

// Each budget is about a second of work.
constexpr std::uint64_t largest_first_steps = 300'000'000;
constexpr std::size_t feedback_placements = 2'000'000;

constexpr std::size_t most_feedback_passes = 6'000;

/// A ranking that learns: after a pass, each item that ended above the target moves up a random
/// part of the way to the front.
class Lineage {
 public:
  Lineage(std::vector<std::uint32_t> order, Packing packing)
      : order_(std::move(order)), packing_(std::move(packing)) {}

  [[nodiscard]] const Packing& packing() const { return packing_; }

  void advance(const Instance& instance, Bytes target, SkylinePacker& skyline, Random& random) {
    std::vector<std::pair<double, std::uint32_t>> ranks;
    ranks.reserve(order_.size());
    for (const std::uint32_t item : order_) {
      const bool is_too_high = packing_.offsets[item] + instance.items[item].size > target;
      const auto rank = static_cast<double>(ranks.size());
      ranks.emplace_back(is_too_high ? (rank * random.fraction()) - 1 : rank, item);
    }
    std::ranges::sort(ranks);
    std::ranges::transform(ranks, order_.begin(), [](const auto& rank) { return rank.second; });
    packing_ = skyline.pack(order_);
  }

 private:
  std::vector<std::uint32_t> order_;
  Packing packing_;
};

}  // namespace

Packing pack_portfolio(const Instance& instance, Bytes target) {
  Packing best{.arena = std::numeric_limits<Bytes>::max()};
  const auto is_enough = [&](const Packing& packing) {
    if (packing.arena < best.arena) best = packing;
    return best.arena <= target;
  };

  SkylinePacker skyline(instance);
  std::vector<Lineage> lineages;
  for (const Ranking ranking : rankings) {
    std::vector<std::uint32_t> order = rank_items(instance, ranking);
    Packing packing = skyline.pack(order);
    if (is_enough(packing)) return best;
    lineages.emplace_back(std::move(order), std::move(packing));
  }

  const auto classic = try_largest_first(instance, best.arena, largest_first_steps);
  if (classic && is_enough(*classic)) return best;

  std::ranges::stable_sort(lineages, {}, [](const Lineage& each) { return each.packing().arena; });
  Random random(0);
  const std::size_t count = instance.items.size();
  const std::size_t passes = std::min(feedback_placements / (count + 1), most_feedback_passes);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    Lineage& lineage = lineages[pass % lineages.size()];
    lineage.advance(instance, target, skyline, random);
    if (is_enough(lineage.packing())) break;
  }
  return best;
}

}  // namespace memplan
