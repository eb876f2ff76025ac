#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "import/shapes/value.hpp"

namespace memplan::shapes {

/// How a window moves along one axis of an image.
struct SlidingWindow {
  std::int64_t stride = 1;
  /// Before the image's first point.
  std::int64_t padding = 0;
};

/// How an operator's kernel goes through the bytes of its operands.
struct AccessPattern {
  enum class Kind : std::uint8_t {
    other,
    join,         ///< It copies its inputs side by side along one axis.
    split,        ///< It does the reverse.
    slice,        ///< It copies a box out of its first input.
    elementwise,  ///< Each element follows from the same one of each input that is as large.
    product,      ///< Each row follows from the same row of its first input.
    dense,        ///< The same, but it takes that input as having as many rows as its output.
    window,       ///< Each pixel follows from a window on its first input, an NHWC image.
  };

  Kind kind = Kind::other;
  /// Otherwise this use of the type departs from that: it rescales, transposes or skips.
  bool holds = true;
  /// For a slice: the element of the input at which it starts.
  SymInt first_element = 0;
  /// For a window: down, and across.
  std::array<SlidingWindow, 2> windows = {};
  /// Another name, beside its type, by which the user may choose it.
  std::string_view subtype = {};
};

/// The elements that a slice takes along one axis.
struct AxisSlice {
  SymInt first = 0;
  SymInt step = 1;
  SymInt count = 0;
};

/// It holds if what the slice takes is contiguous. There is one for each axis of `whole`.
[[nodiscard]] AccessPattern slice_pattern(const Shape& whole, std::span<const AxisSlice> axes);

class Call;

/// The same for a use of ONNX's `Slice` whose rule has succeeded.
[[nodiscard]] AccessPattern slice_pattern(const Call& call);

}  // namespace memplan::shapes
