#include "pack/search/parts.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace memplan {
namespace {

/// Each level reads its items once, so this keeps the whole split linear.
constexpr int deepest_split = 24;

class Splitter {
 public:
  Splitter(const Instance& instance, Packing& packing, Bytes target)
      : instance_(instance), offsets_(packing.offsets), target_(target) {}

  /// Members count through the items and then the pins, and come in the order of their starts.
  void cut(std::span<std::uint32_t> members, Bytes base, int depth) {
    while (!members.empty()) {
      Span span = item(members.front()).span;
      std::size_t count = 0;
      for (; count < members.size() && item(members[count]).span.first < span.end; ++count) {
        span.end = std::max(span.end, item(members[count]).span.end);
      }
      reduce(members.first(count), span, base, depth);
      members = members.subspan(count);
    }
  }

  [[nodiscard]] const Item& item(std::uint32_t member) const {
    return is_pin(member) ? pin(member).item : instance_.items[member];
  }

  std::vector<Part> take_parts() { return std::move(parts_); }

 private:
  [[nodiscard]] bool is_pin(std::uint32_t member) const { return member >= instance_.items.size(); }
  [[nodiscard]] const Pin& pin(std::uint32_t member) const {
    return instance_.pins[member - instance_.items.size()];
  }

  void reduce(std::span<std::uint32_t> members, Span span, Bytes base, int depth) {
    const auto is_too_high = [&](std::uint32_t member) {
      return !is_pin(member) && offsets_[member] + item(member).size > target_;
    };
    if (std::ranges::none_of(members, is_too_high)) return;

    // Sliding buffers past each other would disturb pins and alignments.
    const auto can_slide = [&](std::uint32_t member) {
      return !is_pin(member) && item(member).alignment == 1;
    };
    const auto is_shorter = [&](std::uint32_t member) {
      return item(member).span.first > span.first || item(member).span.end < span.end;
    };
    if (depth == deepest_split || !std::ranges::all_of(members, can_slide) ||
        std::ranges::all_of(members, is_shorter)) {
      add_part(members, base);
      return;
    }
    const std::span<std::uint32_t> longest(std::ranges::stable_partition(members, is_shorter));
    const std::span<std::uint32_t> rest = members.first(members.size() - longest.size());
    cut(rest, sink(longest, rest, base), depth + 1);
  }

  /// Moves `longest` to the bottom and the rest up to make room. Returns the new base.
  Bytes sink(std::span<std::uint32_t> longest, std::span<const std::uint32_t> rest, Bytes base) {
    const auto offset_of = [&](std::uint32_t member) { return offsets_[member]; };
    std::ranges::sort(longest, {}, offset_of);
    std::vector<Bytes> bytes_from(longest.size() + 1);
    for (std::size_t i = longest.size(); i-- > 0;) {
      bytes_from[i] = bytes_from[i + 1] + item(longest[i]).size;
    }
    for (const std::uint32_t member : rest) {
      const auto first_above = std::ranges::upper_bound(longest, offsets_[member], {}, offset_of);
      offsets_[member] += bytes_from[static_cast<std::size_t>(first_above - longest.begin())];
    }
    for (const std::uint32_t member : longest) {
      offsets_[member] = base;
      base += item(member).size;
    }
    return base;
  }

  void add_part(std::span<const std::uint32_t> members, Bytes base) {
    Part& part = parts_.emplace_back();
    part.base = base;
    std::vector<Item> items;
    std::vector<Pin> pins;
    for (const std::uint32_t member : members) {
      if (is_pin(member)) {
        pins.push_back(pin(member));
        continue;
      }
      items.push_back(item(member));
      part.whole_indices.push_back(member);
      part.packing.offsets.push_back(offsets_[member] - base);
    }
    part.instance = make_instance(std::move(items), std::move(pins));
    part.packing.arena = arena_of(part.instance, part.packing.offsets);
  }

  const Instance& instance_;
  std::vector<Bytes>& offsets_;
  Bytes target_;
  std::vector<Part> parts_;
};

}  // namespace

std::vector<Part> split_into_parts(const Instance& instance, Packing& packing, Bytes target) {
  Splitter splitter(instance, packing, target);
  std::vector<std::uint32_t> members(instance.items.size() + instance.pins.size());
  std::iota(members.begin(), members.end(), 0);
  std::ranges::inplace_merge(members, members.begin() + std::ssize(instance.items), {},
                             [&](std::uint32_t member) { return splitter.item(member).lower; });
  splitter.cut(members, 0, 0);
  return splitter.take_parts();
}

void merge_parts(const Instance& instance, const std::vector<Part>& parts, Packing& packing) {
  for (const Part& part : parts) {
    for (std::size_t i = 0; i < part.whole_indices.size(); ++i) {
      packing.offsets[part.whole_indices[i]] = part.base + part.packing.offsets[i];
    }
  }
  packing.arena = arena_of(instance, packing.offsets);
}

}  // namespace memplan
