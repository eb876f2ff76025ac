#include "pack/search/window.hpp"

#include <algorithm>
#include <tuple>

namespace memplan {
namespace {

/// Stacks of buffers that last through the window are common, and each is one obstacle.
std::vector<Pin> merge_stacks(std::vector<Pin> pins) {
  std::ranges::sort(pins, {}, [](const Pin& pin) {
    return std::tuple(pin.item.lower, pin.item.upper, pin.offset);
  });
  std::vector<Pin> merged;
  for (const Pin& pin : pins) {
    const bool rests_on_last = !merged.empty() && merged.back().item.lower == pin.item.lower &&
                               merged.back().item.upper == pin.item.upper &&
                               merged.back().offset + merged.back().item.size == pin.offset;
    if (rests_on_last) {
      merged.back().item.size += pin.item.size;
    } else {
      merged.push_back(pin);
    }
  }
  return merged;
}

}  // namespace

Window open_window(const Instance& instance, std::span<const Bytes> offsets,
                   std::span<const std::uint32_t> free, Bytes capacity) {
  // The window's times are the whole instance's slices.
  Bytes floor = capacity;
  Span hull = instance.items[free.front()].span;
  std::vector<Item> items;
  items.reserve(free.size());
  for (const std::uint32_t index : free) {
    const Item& item = instance.items[index];
    items.push_back({{}, item.size, item.alignment, item.span.first, item.span.end});
    floor = std::min(floor, offsets[index]);
    hull.end = std::max(hull.end, item.span.end);
  }

  std::vector<Pin> pins;
  const auto add_obstacle = [&](const Item& item, Bytes offset) {
    const Time lower = std::max(item.span.first, hull.first);
    const Time upper = std::min(item.span.end, hull.end);
    const Bytes begin = std::max(offset, floor);
    const Bytes end = std::min(offset + item.size, capacity);
    if (lower < upper && begin < end) pins.push_back({{{}, end - begin, 1, lower, upper}, begin});
  };
  auto next_free = free.begin();
  for (std::uint32_t i = 0; i < instance.items.size() && instance.items[i].span.first < hull.end;
       ++i) {
    if (next_free != free.end() && *next_free == i) {
      ++next_free;
    } else {
      add_obstacle(instance.items[i], offsets[i]);
    }
  }
  for (const Pin& pin : instance.pins) add_obstacle(pin.item, pin.offset);
  return {make_instance(std::move(items), merge_stacks(std::move(pins))), floor};
}

}  // namespace memplan
