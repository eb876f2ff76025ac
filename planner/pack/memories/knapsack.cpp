#include "pack/memories/knapsack.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

namespace memplan {
namespace {

/// The best value so far for each subset of the items that it tracks. An index has a bit for each.
class SubsetTable {
 public:
  explicit SubsetTable(std::span<const Knapsack::Item> items) : items_(items) {}

  [[nodiscard]] std::span<const std::uint32_t> tracked() const { return tracked_; }

  void track(std::uint32_t item) {
    const std::size_t count = values_.size();
    values_.resize(2 * count);
    loads_.resize(2 * count);
    for (std::size_t subset = 0; subset < count; ++subset) {
      values_[count + subset] = values_[subset] + items_[item].value;
      loads_[count + subset] = loads_[subset] + items_[item].size;
    }
    log_.push_back({item, tracked_.size(), false});
    tracked_.push_back(item);
  }

  /// Decides the item for each subset of the others.
  void release(std::size_t bit) {
    const std::size_t count = values_.size() / 2;
    const std::size_t first_decision = decisions_.size();
    decisions_.resize(first_decision + count);
    for (std::size_t subset = 0; subset < count; ++subset) {
      const std::size_t without = with_room_for(bit, subset);
      const double with_it = values_[without | (std::size_t{1} << bit)];
      decisions_[first_decision + subset] = with_it > values_[without] ? 1 : 0;
      values_[subset] = std::max(with_it, values_[without]);
      loads_[subset] = loads_[without];
    }
    values_.resize(count);
    loads_.resize(count);
    log_.push_back({tracked_[bit], bit, true, first_decision});
    tracked_.erase(tracked_.begin() + static_cast<std::ptrdiff_t>(bit));
  }

  void release_those_ended_by(std::uint32_t slice) {
    for (std::size_t bit = tracked_.size(); bit-- > 0;) {
      if (items_[tracked_[bit]].span.end <= slice) release(bit);
    }
  }

  void rule_out_above(std::int64_t capacity) {
    if (loads_.back() <= capacity) return;
    for (std::size_t subset = 0; subset < values_.size(); ++subset) {
      if (loads_[subset] > capacity) values_[subset] = -std::numeric_limits<double>::infinity();
    }
  }

  /// Once all are released: follows the decisions backward.
  void read_choice(std::vector<bool>& is_chosen) const {
    std::size_t subset = 0;
    for (const auto& event : std::views::reverse(log_)) {
      const std::size_t mask = std::size_t{1} << event.bit;
      if (!event.is_release) {
        subset &= ~mask;
        continue;
      }
      is_chosen[event.item] = decisions_[event.first_decision + subset] != 0;
      subset = with_room_for(event.bit, subset) | (is_chosen[event.item] ? mask : 0);
    }
  }

 private:
  struct Event {
    std::uint32_t item = 0;
    std::size_t bit = 0;
    bool is_release = false;
    std::size_t first_decision = 0;
  };

  /// Moves the bits from this one on up by one.
  static std::size_t with_room_for(std::size_t bit, std::size_t subset) {
    return subset + (subset >> bit << bit);
  }

  std::span<const Knapsack::Item> items_;
  std::vector<std::uint32_t> tracked_;
  std::vector<double> values_{0};
  std::vector<std::int64_t> loads_{0};
  std::vector<Event> log_;
  std::vector<std::uint8_t> decisions_;
};

}  // namespace

std::vector<std::int64_t> Knapsack::loads(const std::vector<bool>& is_chosen) const {
  std::vector<std::int64_t> loads(capacities.size() + 1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!is_chosen[i]) continue;
    loads[items[i].span.first] += items[i].size;
    loads[items[i].span.end] -= items[i].size;
  }
  std::partial_sum(loads.begin(), loads.end(), loads.begin());
  loads.pop_back();
  return loads;
}

double Knapsack::value(const std::vector<bool>& is_chosen) const {
  double sum = 0;
  for (std::size_t i = 0; i < items.size(); ++i) sum += is_chosen[i] ? items[i].value : 0;
  return sum;
}

std::vector<bool> best_subset(const Knapsack& knapsack, unsigned width) {
  const std::span<const Knapsack::Item> items = knapsack.items;
  std::vector<bool> is_chosen(items.size());
  SubsetTable table(items);
  const auto make_room_for = [&](const Knapsack::Item& item) {
    const std::span<const std::uint32_t> tracked = table.tracked();
    if (tracked.size() < width) return true;
    const auto smallest =
        std::ranges::min_element(tracked, {}, [&](std::uint32_t each) { return items[each].size; });
    if (smallest == tracked.end() || item.size <= items[*smallest].size) return false;
    table.release(static_cast<std::size_t>(smallest - tracked.begin()));
    return true;
  };

  std::uint32_t next = 0;
  for (std::uint32_t slice = 0; slice < knapsack.capacities.size(); ++slice) {
    for (; next < items.size() && items[next].span.first == slice; ++next) {
      is_chosen[next] = items[next].value > 0;
      if (is_chosen[next] && make_room_for(items[next])) table.track(next);
    }
    table.rule_out_above(knapsack.capacities[slice]);
    table.release_those_ended_by(slice + 1);
  }
  table.read_choice(is_chosen);
  return is_chosen;
}

}  // namespace memplan
