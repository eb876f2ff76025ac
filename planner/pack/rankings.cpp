#include "pack/rankings.hpp"

#include <algorithm>
#include <utility>

namespace memplan {
namespace {

/// Compared as a pair, and higher is better.
using Merit = std::pair<double, double>;

/// The highest load during each item's life.
std::vector<Bytes> busiest_loads(const Instance& instance) {
  // Going back through time, `records` holds the slices that top all from here up to them.
  std::vector<std::uint32_t> records;
  auto slice = static_cast<std::uint32_t>(instance.loads.size());
  std::vector<Bytes> busiest(instance.items.size());
  for (std::size_t i = instance.items.size(); i-- > 0;) {
    const Span span = instance.items[i].span;
    while (slice > span.first) {
      --slice;
      while (!records.empty() && instance.loads[records.back()] <= instance.loads[slice]) {
        records.pop_back();
      }
      records.push_back(slice);
    }
    busiest[i] = instance.loads[*std::ranges::upper_bound(records, span.end, std::greater<>())];
  }
  return busiest;
}

Merit merit_of(const Item& item, Ranking ranking, Bytes busiest_load) {
  const auto size = static_cast<double>(item.size);
  const double duration = static_cast<double>(item.upper) - static_cast<double>(item.lower);
  switch (ranking) {
    case Ranking::size:
      return {size, 0};
    case Ranking::area:
      return {size * duration, size};
    case Ranking::duration:
      return {duration, size};
    case Ranking::earliest_start:
      return {-static_cast<double>(item.lower), duration};
    case Ranking::latest_end:
      return {static_cast<double>(item.upper), duration};
    case Ranking::busiest_slice:
      return {static_cast<double>(busiest_load), duration};
    case Ranking::breadth:
      return {static_cast<double>(busiest_load), size};
    case Ranking::alignment:
      return {static_cast<double>(item.alignment), size};
  }
  return {};
}

}  // namespace

std::vector<std::uint32_t> rank_items(const Instance& instance, Ranking ranking) {
  struct Entry {
    Merit merit;
    std::uint32_t item;
  };
  const bool needs_loads = ranking == Ranking::busiest_slice || ranking == Ranking::breadth;
  const std::vector<Bytes> busiest = needs_loads ? busiest_loads(instance) : std::vector<Bytes>();
  std::vector<Entry> entries;
  entries.reserve(instance.items.size());
  for (std::uint32_t i = 0; i < instance.items.size(); ++i) {
    entries.push_back({merit_of(instance.items[i], ranking, busiest.empty() ? 0 : busiest[i]), i});
  }
  std::ranges::stable_sort(entries, std::greater<>(), &Entry::merit);

  std::vector<std::uint32_t> order(entries.size());
  std::ranges::transform(entries, order.begin(), &Entry::item);
  return order;
}

void promote_high_items(std::vector<std::uint32_t>& order, const Instance& instance,
                        const Packing& packing, Bytes goal, Random& random) {
  std::vector<std::pair<double, std::uint32_t>> ranks;
  ranks.reserve(order.size());
  for (const std::uint32_t item : order) {
    const bool is_too_high = packing.offsets[item] + instance.items[item].size > goal;
    const auto rank = static_cast<double>(ranks.size());
    ranks.emplace_back(is_too_high ? (rank * random.fraction()) - 1 : rank, item);
  }
  std::ranges::stable_sort(ranks);
  std::ranges::transform(ranks, order.begin(), [](const auto& rank) { return rank.second; });
}

}  // namespace memplan
