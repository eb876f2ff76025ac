#pragma once

#include <cstdint>
#include <vector>

#include "pack/instance.hpp"

namespace memplan {

/// Some of an instance's items, which can be packed without regard to the others.
struct Part {
  Instance instance;
  /// Each item's index in the whole instance.
  std::vector<std::uint32_t> whole_indices;
  /// Where its offsets count from.
  Bytes base = 0;
  Packing packing;

  [[nodiscard]] Bytes top() const { return base + packing.arena; }
};

/// Cuts the instance wherever no buffer crosses. A buffer that lasts as long as its whole part can
/// lie at the bottom without loss, and taking it away may allow more cuts.
///
/// Returns the parts of `packing` that end above `target`. The other items are moved in `packing`
/// to where they stay; `merge_parts` makes it whole again.
[[nodiscard]] std::vector<Part> split_into_parts(const Instance& instance, Packing& packing,
                                                 Bytes target);

void merge_parts(const Instance& instance, const std::vector<Part>& parts, Packing& packing);

}  // namespace memplan
