#pragma once

#include <cstdint>
#include <exception>
#include <vector>

#include "import/shapes/access_pattern.hpp"
#include "import/shapes/value.hpp"
#include "import/tflite/model.hpp"
#include "import/tflite/slots.hpp"

namespace memplan::tflite {

/// A rule needs something that is not known before the model runs.
struct Unknown : std::exception {};

/// An operator, with what is known of its inputs.
struct Operands {
  const Operator& op;
  /// Null where omitted.
  std::vector<const shapes::Value*> inputs;
  /// Otherwise an input whose shape is only a bound counts as having none.
  bool takes_bounds = false;

  /// Null if it is omitted.
  [[nodiscard]] const shapes::Value* find(std::size_t input) const {
    return input < inputs.size() ? inputs[input] : nullptr;
  }

  // These throw `Unknown`, or `Error` for an input of the wrong form.
  [[nodiscard]] const shapes::Shape& shape(std::size_t input) const;
  [[nodiscard]] const shapes::Shape& shape(std::size_t input, std::size_t rank) const;
  [[nodiscard]] const shapes::Cells& cells(std::size_t input) const;
  [[nodiscard]] const shapes::Cells& cells(std::size_t input, std::size_t count) const;
  [[nodiscard]] SymInt scalar(std::size_t input) const { return cells(input, 1).front(); }
};

/// TFLite keeps extents and indices so.
[[nodiscard]] bool fits_32_bits(SymInt number);

/// Gives the first open extent, if there is one, the value that makes `count` elements. Returns
/// whether the shape then has that many. Throws `Error` if another extent is negative.
[[nodiscard]] bool fill_to_count(shapes::Shape& shape, SymInt count);

/// Gives each open extent the recorded one, if the ranks agree.
void fill_from_record(shapes::Shape& shape, const shapes::Shape& recorded);

using shapes::AxisSlice;

/// What a STRIDED_SLICE's `entry` takes from an axis. Throws as `Operands` does.
[[nodiscard]] AxisSlice strided_slice(const Operands& in, std::size_t entry, SymInt extent);

/// Whether a STRIDED_SLICE reverses no axis. Throws as `Operands` does.
[[nodiscard]] bool only_steps_forward(const Operands& in);

/// A STRIDED_SLICE's options, each with a bit for every entry.
enum class SliceMask : std::uint8_t {
  begin = strided_slice_slot::begin_mask,
  end = strided_slice_slot::end_mask,
  ellipsis = strided_slice_slot::ellipsis_mask,
  new_axis = strided_slice_slot::new_axis_mask,
  shrink = strided_slice_slot::shrink_axis_mask,
};
[[nodiscard]] bool is_masked(const Operator& op, SliceMask mask, std::size_t entry);

}  // namespace memplan::tflite
