#pragma once

#include <cstdint>
#include <vector>

#include "memplan/plan.hpp"

namespace memplan {

/// One read or write of all of a tensor's bytes.
struct TensorUse {
  /// An index into the graph's `tensors`.
  std::uint32_t tensor = 0;
  /// In the order. It is -1 for the caller's write of an input.
  Time position = 0;
};

/// What makes a graph's traffic: each operand of each step, both ends of each copy, and each input
/// that the caller writes. A step that only makes views moves nothing. A plan has no steps for a
/// body, so each of its tensors counts as written once and read once.
[[nodiscard]] std::vector<TensorUse> uses_of(const PlannedGraph& graph);

/// The sum of two amounts of traffic. Throws `Error` past the limit on bytes.
[[nodiscard]] Bytes add_traffic(Bytes a, Bytes b);

}  // namespace memplan
