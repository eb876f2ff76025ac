#include "pack/memories/knapsack_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace memplan {
namespace {

/// How many live items a table of subsets tracks.
constexpr unsigned most_width = 13;
constexpr unsigned least_width = 7;
/// A small part gets wider tables, up to this many entries over all its items.
constexpr std::size_t entries_per_table = 400'000;
/// Rounds at an effort of 1, and the items up to which a knapsack gets them all.
constexpr double usual_rounds = 100;
constexpr double items_with_all_rounds = 2'000;
constexpr double least_rounds = 2;
constexpr int steps_per_round = 8;
constexpr int improvements_per_round = 6;
/// The most by which a greedy choice blurs the values, as a share of them.
constexpr double most_noise = 0.1;
/// The search ends when what it leaves out is this near the bound, as a share of that.
constexpr double gap_worth_leaving = 0.0005;
/// Allows for the rounding of sums, as a share of them.
constexpr double rounding_error = 1e-11;

unsigned width_for(const Knapsack& part) {
  const auto affordable =
      static_cast<unsigned>(std::bit_width(entries_per_table / part.items.size()));
  return std::clamp(affordable, least_width + 1, most_width + 1) - 1;
}

/// The room that is left in each slice, as a segment tree.
class FreeRoom {
 public:
  explicit FreeRoom(std::span<const std::int64_t> capacities)
      : leaves_(std::bit_ceil(capacities.size())), least_(2 * leaves_), taken_(2 * leaves_) {
    std::ranges::copy(capacities, least_.begin() + static_cast<std::ptrdiff_t>(leaves_));
    for (std::size_t node = leaves_; node-- > 1;) refresh(node);
  }

  [[nodiscard]] bool has_room(const Knapsack::Item& item) const {
    return has_room(1, all_slices(), item.span, item.size);
  }

  bool take_if_free(const Knapsack::Item& item) {
    if (!has_room(item)) return false;
    take(1, all_slices(), item);
    return true;
  }

 private:
  [[nodiscard]] Span all_slices() const { return {0, static_cast<std::uint32_t>(leaves_)}; }

  [[nodiscard]] bool has_room(std::size_t node, Span covered, Span span, std::int64_t size) const {
    if (span.end <= covered.first || covered.end <= span.first || size <= least_[node]) return true;
    if (span.first <= covered.first && covered.end <= span.end) return false;
    const std::uint32_t middle = std::midpoint(covered.first, covered.end);
    return has_room(2 * node, {covered.first, middle}, span, size + taken_[node]) &&
           has_room((2 * node) + 1, {middle, covered.end}, span, size + taken_[node]);
  }

  void take(std::size_t node, Span covered, const Knapsack::Item& item) {
    if (item.span.end <= covered.first || covered.end <= item.span.first) return;
    if (item.span.first <= covered.first && covered.end <= item.span.end) {
      taken_[node] += item.size;
      least_[node] -= item.size;
      return;
    }
    const std::uint32_t middle = std::midpoint(covered.first, covered.end);
    take(2 * node, {covered.first, middle}, item);
    take((2 * node) + 1, {middle, covered.end}, item);
    refresh(node);
  }

  void refresh(std::size_t node) {
    least_[node] = std::min(least_[2 * node], least_[(2 * node) + 1]) - taken_[node];
  }

  std::size_t leaves_;
  /// For each node: the least room under it, and what was taken from all of it.
  std::vector<std::int64_t> least_;
  std::vector<std::int64_t> taken_;
};

/// A price for a byte in each slice, and the subgradient steps that move them.
class Prices {
 public:
  Prices(const Knapsack& knapsack, unsigned width)
      : knapsack_(knapsack),
        reduced_(knapsack),
        width_(width),
        prices_(knapsack.capacities.size()),
        direction_(prices_.size()) {}

  /// Each item's value less its rent.
  [[nodiscard]] std::span<const Knapsack::Item> reduced_items() const { return reduced_.items; }
  /// No choice is worth more.
  [[nodiscard]] double bound() const { return bound_; }

  /// Returns the best subset at the old prices. `reached` is the value of some choice that fits.
  std::vector<bool> step(double reached) {
    const double rent_of_room = charge_rents();
    std::vector<bool> is_chosen = best_subset(reduced_, width_);
    const double value = (rent_of_room + reduced_.value(is_chosen)) * (1 + rounding_error);
    constexpr double growth = 1.05;
    constexpr double decay = 0.985;
    step_share_ *= value < bound_ ? growth : decay;
    bound_ = std::min(bound_, value);
    move(knapsack_.loads(is_chosen), step_share_ * (bound_ - reached));
    return is_chosen;
  }

 private:
  /// Returns the rent of all the room.
  double charge_rents() {
    std::vector<double> price_until{0};
    double rent_of_room = 0;
    for (std::size_t slice = 0; slice < prices_.size(); ++slice) {
      price_until.push_back(price_until.back() + prices_[slice]);
      rent_of_room += prices_[slice] * static_cast<double>(knapsack_.capacities[slice]);
    }
    for (std::size_t i = 0; i < reduced_.items.size(); ++i) {
      const auto& [span, size, value] = knapsack_.items[i];
      const double price = price_until[span.end] - price_until[span.first];
      reduced_.items[i].value = value - (price * static_cast<double>(size));
    }
    return rent_of_room;
  }

  /// Polyak's step for a hoped-for gain, along a mean of the recent overloads.
  void move(std::span<const std::int64_t> loads, double gain) {
    constexpr double memory = 0.85;
    double length = 0;
    for (std::size_t slice = 0; slice < prices_.size(); ++slice) {
      const auto overload = static_cast<double>(loads[slice] - knapsack_.capacities[slice]);
      double& along = direction_[slice];
      along = (memory * along) + ((1 - memory) * overload);
      if (prices_[slice] > 0 || along > 0) length += along * along;
    }
    if (length == 0) return;
    for (std::size_t slice = 0; slice < prices_.size(); ++slice) {
      prices_[slice] = std::max(prices_[slice] + (gain / length * direction_[slice]), 0.0);
    }
  }

  const Knapsack& knapsack_;
  Knapsack reduced_;
  unsigned width_;
  std::vector<double> prices_;
  std::vector<double> direction_;
  double step_share_ = 0.2;
  double bound_ = std::numeric_limits<double>::infinity();
};

/// Solves a knapsack that has no slice to spare and cannot be cut in two.
class PartSearch {
 public:
  PartSearch(const Knapsack& part, std::uint64_t seed)
      : part_(part),
        random_(seed),
        prices_(part, width_for(part)),
        best_(part.items.size()),
        total_(part.value(std::vector<bool>(part.items.size(), true))) {}

  Selection solve(double rounds, const SearchOptions& options) && {
    if (most_live() <= most_width) {
      best_ = best_subset(part_, most_width);
      return {best_, total_ - part_.value(best_)};
    }
    best_ = choose_greedily(best_);
    for (int round = 0; round < rounds && !is_near_bound(); ++round) {
      std::vector<bool> suggested;
      for (int i = 0; i < steps_per_round; ++i) suggested = prices_.step(part_.value(best_));
      current_ = round % 4 == 3 ? best_ : choose_greedily(suggested);
      for (int i = 0; i < improvements_per_round; ++i) improve();
      if (part_.value(current_) >= part_.value(best_)) best_ = current_;
      if (!options.go_on({})) break;
    }
    return {best_, std::max(total_ - prices_.bound(), 0.0)};
  }

 private:
  [[nodiscard]] std::int64_t most_live() const {
    Knapsack counting = part_;
    for (Knapsack::Item& item : counting.items) item.size = 1;
    return std::ranges::max(counting.loads(std::vector<bool>(best_.size(), true)));
  }

  [[nodiscard]] bool is_near_bound() const {
    return prices_.bound() - part_.value(best_) <= gap_worth_leaving * (total_ - prices_.bound());
  }

  /// The suggested items go first, and by turns by their value or its share that the rent leaves.
  std::vector<bool> choose_greedily(const std::vector<bool>& is_suggested) {
    const bool is_by_value = random_.below(2) == 0;
    const double noise = most_noise * random_.fraction();
    std::vector<std::tuple<bool, double, double, std::uint32_t>> ranks;
    for (std::uint32_t i = 0; i < part_.items.size(); ++i) {
      const auto& [span, size, value] = part_.items[i];
      const double area = static_cast<double>(size) * (span.end - span.first);
      const double left =
          prices_.reduced_items()[i].value + (noise * value * (random_.fraction() - 0.5));
      const bool is_first = is_suggested[i] && left > 0;
      ranks.emplace_back(is_first, is_first && is_by_value ? left : left / value, value / area, i);
    }
    std::ranges::sort(ranks, std::greater<>());
    FreeRoom room(part_.capacities);
    std::vector<bool> is_chosen(ranks.size());
    for (const auto& [suggestion, share, density, item] : ranks) {
      is_chosen[item] = room.take_if_free(part_.items[item]);
    }
    return is_chosen;
  }

  /// How much the item should be decided again: one that is valuable, and whose rent is near that.
  double urgency_by_margin(std::uint32_t index, double doubt) {
    const double value = part_.items[index].value;
    const double margin = std::abs(prices_.reduced_items()[index].value) / value;
    return random_.fraction() * std::sqrt(value) / (margin + doubt);
  }

  /// The same for a trade of a few chosen items for many brief ones.
  double urgency_for_trade(std::uint32_t index) {
    const auto& [span, size, value] = part_.items[index];
    const double share =
        static_cast<double>(size) / static_cast<double>(part_.capacities[span.first]);
    if (current_[index] && random_.fraction() < 2 * share) return total_;
    return random_.fraction() * value / (span.end - span.first);
  }

  /// The most urgent items, of which few are live at once.
  std::vector<std::uint32_t> draw_items() {
    const double doubt = (random_.fraction() / 2) + rounding_error;
    const bool is_trade = random_.below(2) == 0;
    std::vector<bool> is_drawn(current_.size(), true);
    std::vector<std::pair<double, std::uint32_t>> live;
    for (std::uint32_t i = 0; i < current_.size(); ++i) {
      std::erase_if(live, [&](const auto& each) {
        return part_.items[each.second].span.end <= part_.items[i].span.first;
      });
      live.emplace_back(is_trade ? urgency_for_trade(i) : urgency_by_margin(i, doubt), i);
      if (live.size() <= least_width) continue;
      const auto weakest = std::ranges::min_element(live);
      is_drawn[weakest->second] = false;
      live.erase(weakest);
    }
    std::vector<std::uint32_t> drawn;
    for (std::uint32_t i = 0; i < current_.size(); ++i) {
      if (is_drawn[i]) drawn.push_back(i);
    }
    return drawn;
  }

  /// Decides some items again, exactly, in the room that the others leave.
  void improve() {
    const std::vector<std::uint32_t> drawn = draw_items();
    Knapsack rest{.capacities = part_.capacities};
    for (const std::uint32_t item : drawn) {
      rest.items.push_back(part_.items[item]);
      current_[item] = false;
    }
    const std::vector<std::int64_t> loads = part_.loads(current_);
    for (std::size_t slice = 0; slice < loads.size(); ++slice)
      rest.capacities[slice] -= loads[slice];
    const std::vector<bool> is_chosen = best_subset(rest, least_width);
    for (std::size_t i = 0; i < drawn.size(); ++i) current_[drawn[i]] = is_chosen[i];
  }

  const Knapsack& part_;
  Random random_;
  Prices prices_;
  std::vector<bool> best_;
  /// The choice that is being improved.
  std::vector<bool> current_;
  double total_;
};

struct KnapsackPart {
  Knapsack knapsack;
  /// Each item's index in the whole.
  std::vector<std::uint32_t> items;
};

/// Keeps only the slices that the candidates would overfill, and cuts where no item crosses. An
/// item that is in no part fits whatever else is chosen.
std::vector<KnapsackPart> split_into_parts(const Knapsack& whole,
                                           const std::vector<bool>& is_candidate) {
  const std::vector<std::int64_t> loads = whole.loads(is_candidate);
  std::vector<std::int64_t> capacities;
  std::vector<std::uint32_t> kept_before{0};
  for (std::size_t slice = 0; slice < loads.size(); ++slice) {
    if (loads[slice] > whole.capacities[slice]) capacities.push_back(whole.capacities[slice]);
    kept_before.push_back(static_cast<std::uint32_t>(capacities.size()));
  }
  std::vector<std::uint32_t> order(whole.items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return whole.items[i].span.first; });

  std::vector<KnapsackPart> parts;
  Span current;
  for (const std::uint32_t index : order) {
    Knapsack::Item item = whole.items[index];
    const Span span{kept_before[item.span.first], kept_before[item.span.end]};
    if (!is_candidate[index] || span.first == span.end) continue;
    if (current.end <= span.first) {
      parts.emplace_back();
      current = {span.first, span.first};
    }
    KnapsackPart& part = parts.back();
    for (; current.end < span.end; ++current.end) {
      part.knapsack.capacities.push_back(capacities[current.end]);
    }
    item.span = {span.first - current.first, span.end - current.first};
    part.knapsack.items.push_back(item);
    part.items.push_back(index);
  }
  return parts;
}

}  // namespace

Selection solve_knapsack(const Knapsack& knapsack, const SearchOptions& options) {
  Selection selection;
  const FreeRoom empty(knapsack.capacities);
  for (const Knapsack::Item& item : knapsack.items) {
    selection.is_chosen.push_back(item.value > 0 && empty.has_room(item));
    if (!selection.is_chosen.back()) selection.least_loss += item.value;
  }
  const double share =
      std::min(items_with_all_rounds / static_cast<double>(knapsack.items.size() + 1), 1.0);
  const double rounds = std::max(usual_rounds * options.effort * std::sqrt(share), least_rounds);
  for (const KnapsackPart& part : split_into_parts(knapsack, selection.is_chosen)) {
    const Selection own = PartSearch(part.knapsack, options.seed).solve(rounds, options);
    for (std::size_t i = 0; i < part.items.size(); ++i) {
      selection.is_chosen[part.items[i]] = own.is_chosen[i];
    }
    selection.least_loss += own.least_loss;
  }
  return selection;
}

}  // namespace memplan
