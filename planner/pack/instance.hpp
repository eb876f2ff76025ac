#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "memplan/problem.hpp"

namespace memplan {

/// A half-open range of slices.
struct Span {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// A buffer that takes room, as the packers see it.
struct Item {
  Span span;
  /// Rounded up to the plan's alignment.
  Bytes size = 0;
  /// 1 unless the plan's alignment does not imply the buffer's.
  Bytes alignment = 1;
  Time lower = 0;
  Time upper = 0;
  /// Its index in the problem.
  std::uint32_t buffer = 0;
};

struct Pin {
  Item item;
  Bytes offset = 0;
};

/// A problem with time compressed to its slices: the sets of buffers that are live together and
/// that no other such set contains. Two buffers conflict exactly when they share a slice.
struct Instance {
  /// The buffers to place, by start and then by index.
  std::vector<Item> items;
  std::vector<Pin> pins;
  /// The bytes that are live in each slice.
  std::vector<Bytes> loads;
  /// The start of the first slice with the highest load.
  Time peak_time = 0;
  Bytes peak_load = 0;
  /// The arena that holds every pin, and every buffer that is never live.
  Bytes least_arena = 0;
  Bytes lower_bound = 0;
  /// The plan's, which divides every size and pin.
  Bytes alignment = 1;
};

/// Throws `Error` for a misaligned pin, or sizes that overflow.
[[nodiscard]] Instance make_instance(const Problem& problem, Bytes alignment);

/// From parts that are known to be sound. Both lists are in the order of their starts, and their
/// spans are worked out afresh.
[[nodiscard]] Instance make_instance(std::vector<Item> items, std::vector<Pin> pins);

[[nodiscard]] Error pin_collision_of(const Problem& problem, const Pin& later, const Pin& earlier);

/// Two pins of an instance of the problem that overlap while both are live.
[[nodiscard]] std::optional<Error> find_pin_collision(const Problem& problem,
                                                      std::span<const Pin> pins);

/// The arena that holds the items at these offsets, and the pins.
[[nodiscard]] Bytes arena_of(const Instance& instance, std::span<const Bytes> offsets);

/// An offset for each of an instance's items.
struct Packing {
  std::vector<Bytes> offsets;
  Bytes arena = 0;
};

}  // namespace memplan
