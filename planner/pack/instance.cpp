#include "pack/instance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"

namespace memplan {
namespace {

[[noreturn]] void fail(const Problem& problem, const Buffer& buffer, std::string_view message) {
  fail_at({problem.source(), buffer.line}, fmt::format("{} {}", quote(buffer.name), message));
}

/// The buffers that take room, by start. Raises `least_arena` for those with a fixed place.
std::vector<Item> collect_items(const Problem& problem, Bytes alignment, Bytes& least_arena) {
  std::vector<Item> items;
  items.reserve(problem.buffers().size());
  Bytes worst_case = 0;
  for (std::uint32_t i = 0; i < problem.buffers().size(); ++i) {
    const Buffer& buffer = problem.buffers()[i];
    if (buffer.offset && *buffer.offset % alignment != 0) {
      fail(problem, buffer,
           fmt::format("is pinned at {}, which is not a multiple of the alignment {}; move the pin "
                       "or lower {}",
                       *buffer.offset, alignment, mention(OptionId::alignment)));
    }
    const Bytes size = align_up(buffer.bytes, alignment);
    const bool takes_room = size > 0 && buffer.lower < buffer.upper;
    if (buffer.offset || !takes_room) {
      least_arena = std::max(least_arena, buffer.offset.value_or(0) + size);
    }
    const Bytes own = alignment % buffer.alignment == 0 ? 1 : std::lcm(alignment, buffer.alignment);
    const auto padded = checked_add(size, own);
    if (!padded || !checked_add(worst_case + least_arena, *padded)) {
      fail(problem, buffer,
           fmt::format("takes the arena past the limit of {}; check its size and alignment",
                       max_bytes_text));
    }
    worst_case += *padded;
    if (takes_room) items.push_back({{}, size, own, buffer.lower, buffer.upper, i});
  }
  if (!std::ranges::is_sorted(items, {}, &Item::lower)) {
    std::ranges::stable_sort(items, {}, &Item::lower);
  }
  return items;
}

/// A slice ends at the first death after a birth.
void cut_slices(Instance& instance) {
  std::vector<Item*> items;
  items.reserve(instance.items.size() + instance.pins.size());
  for (Item& item : instance.items) items.push_back(&item);
  for (Pin& pin : instance.pins) items.push_back(&pin.item);
  std::ranges::inplace_merge(items, items.begin() + std::ssize(instance.items), {}, &Item::lower);

  struct Death {
    Time time;
    Item* item;
  };
  std::vector<Death> deaths;
  deaths.reserve(items.size());
  for (Item* item : items) deaths.push_back({item->upper, item});
  std::ranges::stable_sort(deaths, {}, &Death::time);

  Bytes load = 0;
  std::size_t born = 0;
  for (const Death& death : deaths) {
    const std::size_t born_before = born;
    for (; born < items.size() && items[born]->lower < death.time; ++born) {
      items[born]->span.first = static_cast<std::uint32_t>(instance.loads.size());
      load += items[born]->size;
    }
    if (born > born_before) instance.loads.push_back(load);
    if (load > instance.peak_load) {
      instance.peak_load = load;
      instance.peak_time = items[born - 1]->lower;
    }
    death.item->span.end = static_cast<std::uint32_t>(instance.loads.size());
    load -= death.item->size;
  }
}

}  // namespace

Instance make_instance(const Problem& problem, Bytes alignment) {
  Bytes least_arena = 0;
  std::vector<Item> items = collect_items(problem, alignment, least_arena);
  const auto pin_of = [&](const Item& item) { return problem.buffers()[item.buffer].offset; };
  std::vector<Pin> pins;
  for (const Item& item : items) {
    if (const auto offset = pin_of(item)) pins.push_back({item, *offset});
  }
  std::erase_if(items, [&](const Item& item) { return pin_of(item).has_value(); });

  Instance instance = make_instance(std::move(items), std::move(pins));
  instance.alignment = alignment;
  instance.least_arena = least_arena;
  instance.lower_bound = std::max(instance.lower_bound, least_arena);
  return instance;
}

Instance make_instance(std::vector<Item> items, std::vector<Pin> pins) {
  Instance instance{.items = std::move(items), .pins = std::move(pins)};
  cut_slices(instance);
  for (const Pin& pin : instance.pins) {
    instance.least_arena = std::max(instance.least_arena, pin.offset + pin.item.size);
  }
  instance.lower_bound = std::max(instance.peak_load, instance.least_arena);
  return instance;
}

Error pin_collision_of(const Problem& problem, const Pin& later, const Pin& earlier) {
  const Buffer& buffer = problem.buffers()[later.item.buffer];
  const Buffer& under = problem.buffers()[earlier.item.buffer];
  const std::string collision = fmt::format(
      "{} is pinned at {}, over {} at {}, and both are live together; move or remove one pin",
      quote(buffer.name), later.offset, quote(under.name), earlier.offset);
  return Error(diagnose({problem.source(), buffer.line}, collision, Code::pin_collision,
                        {buffer.name, under.name}));
}

// The pins come by start, so one that has ended can be forgotten when a later one meets it.
std::optional<Error> find_pin_collision(const Problem& problem, std::span<const Pin> pins) {
  std::map<Bytes, const Pin*> by_end;
  for (const Pin& pin : pins) {
    const Bytes end = pin.offset + pin.item.size;
    auto met = by_end.upper_bound(pin.offset);
    while (met != by_end.end() && met->second->offset < end) {
      const Pin& other = *met->second;
      if (other.item.upper > pin.item.lower) return pin_collision_of(problem, pin, other);
      met = by_end.erase(met);
    }
    by_end.emplace(end, &pin);
  }
  return std::nullopt;
}

Bytes arena_of(const Instance& instance, std::span<const Bytes> offsets) {
  Bytes arena = instance.least_arena;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    arena = std::max(arena, offsets[i] + instance.items[i].size);
  }
  return arena;
}

}  // namespace memplan
