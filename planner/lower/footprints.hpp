#pragma once

#include <span>
#include <vector>

#include "lower/lower.hpp"
#include "model/boxes.hpp"

namespace memplan {

/// The boxes that a schedule's buffers take before any two are joined.
///
/// Their times are *moments*. A tick is one moment, unless its operator may overlap. In its first
/// moment only the inputs are then there, and in its last only the outputs. Between them each
/// output meets each input with just its first `lead` bytes. So the two miss each other exactly
/// when they are apart, or the output starts at least its lead below the input.
class Footprints {
 public:
  /// The buffers live in ticks, and `tensors` leads to them.
  Footprints(const Schedule& schedule, const TensorMap& tensors, std::span<const Buffer> buffers);

  /// For each buffer.
  [[nodiscard]] const std::vector<Boxes>& boxes() const { return boxes_; }
  [[nodiscard]] Time first_moment(Time tick) const {
    return first_moments_[static_cast<std::size_t>(tick)];
  }
  [[nodiscard]] Time tick_of(Time moment) const;

 private:
  std::vector<Boxes> boxes_;
  /// For each tick, and for the end of the last.
  std::vector<Time> first_moments_;
};

}  // namespace memplan
