#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pack/instance.hpp"

namespace memplan {

/// Some items of a packing, set free among the others.
struct Window {
  /// The free items, and as pins whatever they could meet between `floor` and the capacity.
  Instance instance;
  /// No free item goes below this.
  Bytes floor = 0;
};

/// `free` lists item indices in rising order. The floor is the lowest offset that they have now.
[[nodiscard]] Window open_window(const Instance& instance, std::span<const Bytes> offsets,
                                 std::span<const std::uint32_t> free, Bytes capacity);

}  // namespace memplan
