#pragma once

#include <span>
#include <vector>

#include "lower/lower.hpp"
#include "lower/overwrites.hpp"

namespace memplan {

/// A permission to fix an operator's output on one of its inputs: a slice, or a write in place.
struct Join {
  /// The two buffers, each with where the bytes that they would share begin in it.
  Slot output;
  Slot input;
  Bytes bytes = 0;
  bool is_slice = false;
  /// Otherwise it is only not ruled out, so a lower bound has to allow for it.
  bool is_safe = true;

  /// The output's offset less the input's.
  [[nodiscard]] std::int64_t distance() const {
    return static_cast<std::int64_t>(input.offset - output.offset);
  }
};

/// A schedule with a buffer for each storage, and the ways in which they may be joined.
struct Apart {
  Lowered lowered;
  std::vector<Join> joins;
};

[[nodiscard]] Apart lower_apart(const Schedule& schedule, const Assumptions& assumed);

/// In the order of their operators, and side by side for one output. `tensors` leads to a buffer
/// for each storage.
[[nodiscard]] std::vector<Join> find_joins(const Schedule& schedule, const TensorMap& tensors,
                                           std::span<const Overwrite> overwrites, Bytes alignment);

/// Lists in `tensors` the permissions that its buffers take at these offsets.
void record_permissions_taken(const Schedule& schedule, Aliasing aliasing,
                              std::span<const Bytes> offsets, TensorMap& tensors);

}  // namespace memplan
