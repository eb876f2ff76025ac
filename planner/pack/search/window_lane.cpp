#include <algorithm>
#include <bit>

#include "base/random.hpp"
#include "pack/search/lane.hpp"
#include "pack/search/valley_search.hpp"
#include "pack/search/window.hpp"

namespace memplan {
namespace {

constexpr std::uint64_t most_window_weight = 400'000;
constexpr std::size_t most_window_pieces = 4'000;
constexpr std::uint64_t most_steps_per_window = 20'000'000;
constexpr std::uint64_t descents_per_window = 20;

// A window is drawn at random within these.
constexpr std::uint64_t widest_margin = 1024;
constexpr std::uint64_t fewest_free_items = 16;
constexpr std::uint64_t most_free_items = 256;
/// It aims the whole way to the goal, or half, a quarter, and so on.
constexpr std::uint64_t window_step_sizes = 6;

// What the work that counts no steps of its own is taken to cost.
constexpr std::uint64_t steps_per_item_scanned = 3;
constexpr std::uint64_t steps_per_pin_scanned = 50;
constexpr std::uint64_t steps_per_item_sorted = 10;
constexpr std::uint64_t steps_per_piece_indexed = 100;

/// It keeps a packing of its own, since lowering one of several peaks does not shrink the arena.
class WindowLane final : public Lane {
 public:
  WindowLane(const Instance& instance, std::uint64_t seed) : instance_(instance), random_(seed) {}

  LaneResult run(const RoundStart& start, std::uint64_t steps) override {
    if (packing_.offsets.empty() || start.best.arena < packing_.arena) packing_ = start.best;
    credit_.earn(steps);
    while (!credit_.is_used_up() && packing_.arena > start.goal) {
      lower_a_peak({packing_, start.bound, start.goal, start.granularity});
    }
    LaneResult result{.steps = steps};
    if (packing_.arena < start.best.arena) result.packing = packing_;
    return result;
  }

 private:
  [[nodiscard]] Bytes top_of(std::uint32_t item) const {
    return packing_.offsets[item] + instance_.items[item].size;
  }

  /// From `least` to under twice `most`, each scale as likely as the next.
  std::uint64_t random_scale(std::uint64_t least, std::uint64_t most) {
    const std::uint64_t scale =
        least << random_.below(std::bit_width(std::max<std::uint64_t>(most / least, 1)));
    return scale + random_.below(scale);
  }

  void lower_a_peak(const RoundStart& start) {
    credit_.spend((steps_per_item_scanned * instance_.items.size()) +
                  (steps_per_pin_scanned * instance_.pins.size()));
    const Bytes capacity = start.toward_goal(
        1.0 / static_cast<double>(std::uint64_t{1} << random_.below(window_step_sizes)));
    const std::vector<std::uint32_t> free = choose_free_items();
    const Window window = open_window(instance_, packing_.offsets, free, capacity);
    const std::uint64_t weight = Puzzle::weight(window.instance);
    const std::size_t pieces = free.size() + window.instance.pins.size();
    credit_.spend(steps_per_piece_indexed * pieces);
    if (weight > most_window_weight || pieces > most_window_pieces) return;
    if (window.floor + window.instance.peak_load > capacity) return;

    const Puzzle puzzle(window.instance, window.floor);
    ValleySearch search(puzzle, random_.next());
    // About the work of placing every piece once.
    const std::uint64_t descent =
        (weight * weight / window.instance.loads.size()) + (pieces * window.instance.loads.size());
    const Answer answer = search.search(
        capacity, std::min<std::uint64_t>(descents_per_window * descent, most_steps_per_window));
    credit_.spend(search.steps());
    if (answer != Answer::found) return;

    const Packing solved = search.packing();
    for (std::size_t i = 0; i < free.size(); ++i) packing_.offsets[free[i]] = solved.offsets[i];
    packing_.arena = arena_of(instance_, packing_.offsets);
  }

  /// The highest items around one that reaches the top of the arena.
  std::vector<std::uint32_t> choose_free_items() {
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t i = 0; i < instance_.items.size(); ++i) {
      if (top_of(i) == packing_.arena) chosen.push_back(i);
    }
    const Span peak = instance_.items[chosen[random_.below(chosen.size())]].span;
    const std::uint64_t slice_count = instance_.loads.size();
    const std::uint64_t margin =
        random_scale(1, std::min<std::uint64_t>(slice_count, widest_margin));
    const std::uint64_t first =
        peak.first - std::min<std::uint64_t>(peak.first, random_.below(margin + 1));
    const std::uint64_t end = peak.end + random_.below(margin + 1);
    // Leaving the longer buffers where they are lets the window reach deeper.
    const bool only_inside = random_.below(2) == 0;

    chosen.clear();
    for (std::uint32_t i = 0; i < instance_.items.size() && instance_.items[i].span.first < end;
         ++i) {
      const Span span = instance_.items[i].span;
      if (only_inside ? span.first >= first && span.end <= end : span.end > first) {
        chosen.push_back(i);
      }
    }
    const std::size_t count =
        std::min<std::size_t>(chosen.size(), random_scale(fewest_free_items, most_free_items));
    std::ranges::partial_sort(chosen, chosen.begin() + static_cast<std::ptrdiff_t>(count),
                              std::greater<>(),
                              [&](std::uint32_t item) { return std::pair(top_of(item), item); });
    credit_.spend(steps_per_item_sorted * chosen.size());
    chosen.resize(count);
    std::ranges::sort(chosen);
    return chosen;
  }

  const Instance& instance_;
  Random random_;
  Packing packing_;
  StepCredit credit_;
};

}  // namespace

std::unique_ptr<Lane> make_window_lane(const Instance& instance, std::uint64_t seed) {
  return std::make_unique<WindowLane>(instance, seed);
}

}  // namespace memplan
