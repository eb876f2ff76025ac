#include "model/boxes.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/arithmetic.hpp"

namespace memplan {

Bytes Box::load(Bytes alignment) const {
  return align_up(end, alignment) - align_up(begin, alignment);
}

Boxes cut_at_gaps(const Box& whole, std::span<const Gap> gaps) {
  Boxes boxes{whole};
  for (const Gap& gap : gaps) {
    boxes.back().upper = gap.lower;
    boxes.push_back({gap.lower, gap.upper, whole.begin + gap.begin, whole.begin + gap.end});
    boxes.push_back({gap.upper, whole.upper, whole.begin, whole.end});
  }
  std::erase_if(boxes, [](const Box& box) { return box.is_empty(); });
  return boxes;
}

std::span<const Gap> gaps_of(std::size_t buffer, std::span<const Gap> gaps) {
  return std::ranges::equal_range(gaps, buffer, {},
                                  [](const Gap& gap) -> std::size_t { return gap.buffer; });
}

void copy_gaps(std::size_t buffer, std::span<const Gap> from, std::size_t as,
               std::vector<Gap>& to) {
  for (const Gap& gap : gaps_of(buffer, from))
    to.emplace_back(gap).buffer = static_cast<std::uint32_t>(as);
}

// Sweeps through time. A range of bytes that stays as it was lengthens its box.
Boxes union_of(std::vector<Box> boxes) {
  std::vector<Time> times;
  for (const Box& box : boxes) times.insert(times.end(), {box.lower, box.upper});
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  std::ranges::sort(boxes, {}, &Box::lower);

  Boxes result;
  std::vector<Box> live;
  std::map<std::pair<Bytes, Bytes>, std::size_t> latest_with_range;
  auto next = boxes.begin();
  for (std::size_t i = 0; i + 1 < times.size(); ++i) {
    for (; next != boxes.end() && next->lower == times[i]; ++next) {
      live.insert(std::ranges::upper_bound(live, next->begin, {}, &Box::begin), *next);
    }
    std::erase_if(live, [&](const Box& box) { return box.upper <= times[i]; });
    for (auto box = live.begin(); box != live.end();) {
      Box run{times[i], times[i + 1], box->begin, box->end};
      for (; box != live.end() && box->begin <= run.end; ++box)
        run.end = std::max(run.end, box->end);
      const auto [latest, is_new] = latest_with_range.try_emplace({run.begin, run.end});
      if (!is_new && result[latest->second].upper == run.lower) {
        result[latest->second].upper = run.upper;
      } else {
        latest->second = result.size();
        result.push_back(run);
      }
    }
  }
  return result;
}

std::vector<Bytes> loads_of(std::span<const Box> boxes, Bytes alignment) {
  // Changes first: a fall wraps around, and the running sum wraps back.
  std::vector<Bytes> loads(1);
  for (const Box& box : boxes) {
    loads.resize(std::max(loads.size(), static_cast<std::size_t>(box.upper) + 1));
    loads[static_cast<std::size_t>(box.lower)] += box.load(alignment);
    loads[static_cast<std::size_t>(box.upper)] -= box.load(alignment);
  }
  std::partial_sum(loads.begin(), loads.end(), loads.begin());
  return loads;
}

std::vector<std::pair<Box, std::size_t>> visible_at(
    Time time, std::vector<std::pair<Box, std::size_t>> boxes) {
  std::erase_if(
      boxes, [&](const auto& each) { return time < each.first.lower || each.first.upper <= time; });
  std::ranges::sort(boxes, {}, [](const auto& each) {
    return std::tuple(each.first.begin, ~each.first.end, each.second);
  });
  Bytes covered_up_to = 0;
  for (auto& [box, number] : boxes) {
    box.begin = std::max(box.begin, covered_up_to);
    covered_up_to = std::max(covered_up_to, box.end);
  }
  std::erase_if(boxes, [](const auto& each) { return each.first.is_empty(); });
  return boxes;
}

// They go by start, so one that has ended can be forgotten when a later one meets it.
std::optional<std::pair<std::size_t, std::size_t>> find_meeting(std::span<const Box> boxes) {
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return boxes[index].lower; });
  std::map<Bytes, std::size_t> by_end;
  for (const std::size_t index : order) {
    const Box& box = boxes[index];
    auto met = by_end.upper_bound(box.begin);
    for (; met != by_end.end() && boxes[met->second].begin < box.end; met = by_end.erase(met)) {
      if (boxes[met->second].upper > box.lower) return std::pair(index, met->second);
    }
    by_end.emplace(box.end, index);
  }
  return std::nullopt;
}

}  // namespace memplan
