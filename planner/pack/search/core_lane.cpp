#include <algorithm>

#include "base/random.hpp"
#include "pack/first_fit.hpp"
#include "pack/occupancy.hpp"
#include "pack/rankings.hpp"
#include "pack/search/improve.hpp"
#include "pack/search/lane.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

// On a large instance, few buffers decide the arena: those at the peak, and those that get in their
// way. So this lane finds them by trial, and spends its search on them alone.

constexpr std::size_t largest_core = 5'000;
constexpr double effort_per_core = 0.02;
/// A core grows by at most this many items, and a quarter of its size.
constexpr std::size_t base_growth = 64;
/// A new core aims the whole way to the goal, or half, or a quarter.
constexpr std::uint64_t core_step_sizes = 3;

// What the work that counts no steps of its own is taken to cost.
constexpr std::uint64_t steps_per_item_ranked = 10;

class CoreLane final : public Lane {
 public:
  CoreLane(const Instance& instance, std::uint64_t seed) : instance_(instance), random_(seed) {}

  LaneResult run(const RoundStart& start, std::uint64_t steps) override {
    credit_.earn(steps);
    LaneResult result{.steps = steps};
    while (!credit_.is_used_up() && !result.packing && !result.refuted) attempt(start, result);
    return result;
  }

 private:
  void attempt(const RoundStart& start, LaneResult& result) {
    credit_.spend(steps_per_item_ranked * instance_.items.size());
    if (core_.empty() || core_.size() > largest_core) start_core(start);
    const Bytes aim = start.toward_goal(step_fraction_);
    const StrategyResult solved = solve_core(aim);
    if (solved.lower_bound > aim) result.refuted = aim;
    if (solved.packing.arena > aim) {
      core_.clear();
      return;
    }
    Packing whole = complete(solved.packing);
    grow_core(whole, aim);
    if (whole.arena < start.best.arena) result.packing = std::move(whole);
  }

  /// What is live in the busiest slice or, after a dead end, under a buffer that ends highest.
  void start_core(const RoundStart& start) {
    const bool is_first = by_size_.empty();
    if (is_first) by_size_ = rank_items(instance_, Ranking::size);
    const bool aims_at_goal = is_first || start.goal > start.bound;
    step_fraction_ =
        aims_at_goal ? 1 : 1.0 / static_cast<double>(1U << random_.below(core_step_sizes));

    Span around{0, static_cast<std::uint32_t>(instance_.loads.size())};
    for (std::size_t i = 0; i < instance_.items.size() && !is_first; ++i) {
      const Item& item = instance_.items[i];
      if (start.best.offsets[i] + item.size == start.best.arena) around = item.span;
    }
    const auto loads = instance_.loads.begin();
    const auto peak = static_cast<std::uint32_t>(
        std::max_element(loads + around.first, loads + around.end) - loads);
    core_.clear();
    for (const std::uint32_t item : by_size_) {
      const Span span = instance_.items[item].span;
      if (span.first <= peak && peak < span.end && core_.size() < largest_core / 2) {
        core_.push_back(item);
      }
    }
  }

  StrategyResult solve_core(Bytes aim) {
    std::ranges::sort(core_);
    std::vector<Item> items;
    items.reserve(core_.size());
    for (const std::uint32_t item : core_) items.push_back(instance_.items[item]);
    const Instance core = make_instance(std::move(items), instance_.pins);
    const Ranking ranking = all_rankings.at(random_.below(all_rankings.size()));
    StrategyResult solved = improve(
        core, SkylinePacker(core).pack(rank_items(core, ranking)),
        {.capacity = aim, .effort = effort_per_core, .seed = random_.next()}, Methods::within_core);
    credit_.spend(solved.steps + (steps_per_item_placed * (core_.size() + instance_.pins.size())));
    return solved;
  }

  /// Fits the other items around the core, largest first.
  Packing complete(const Packing& core) {
    Packing whole{.offsets = std::vector<Bytes>(instance_.items.size())};
    std::vector<bool> is_placed(instance_.items.size());
    Occupancy occupancy(instance_);
    const auto place = [&](std::uint32_t item, Bytes offset) {
      occupancy.take(instance_.items[item], offset);
      whole.offsets[item] = offset;
      is_placed[item] = true;
    };
    for (std::size_t i = 0; i < core_.size(); ++i) place(core_[i], core.offsets[i]);
    for (const std::uint32_t item : by_size_) {
      if (!is_placed[item]) place(item, occupancy.lowest_fit(instance_.items[item], 0));
    }
    credit_.spend(occupancy.steps() +
                  (steps_per_item_placed * (instance_.items.size() + instance_.pins.size())));
    whole.arena = arena_of(instance_, whole.offsets);
    return whole;
  }

  /// The largest of the items that did not fit join the core.
  void grow_core(const Packing& whole, Bytes aim) {
    const std::size_t limit = core_.size() + base_growth + (core_.size() / 4);
    for (const std::uint32_t item : by_size_) {
      if (core_.size() == limit) break;
      if (whole.offsets[item] + instance_.items[item].size > aim) core_.push_back(item);
    }
  }

  const Instance& instance_;
  Random random_;
  std::vector<std::uint32_t> by_size_;
  std::vector<std::uint32_t> core_;
  double step_fraction_ = 1;
  StepCredit credit_;
};

}  // namespace

std::unique_ptr<Lane> make_core_lane(const Instance& instance, std::uint64_t seed) {
  return std::make_unique<CoreLane>(instance, seed);
}

}  // namespace memplan
