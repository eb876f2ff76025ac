#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "import/shapes/access_pattern.hpp"
#include "memplan/planner.hpp"

// The slices and overlaps that load options ask for, derived alike for every format.
namespace memplan {

/// Subtypes of TFLite's CONV_2D: with a 1x1 filter, and with a larger one over several rows.
inline constexpr std::string_view pointwise_convolutions = "CONV_2D_1X1";
inline constexpr std::string_view plain_convolutions = "CONV_2D_KXK";

[[nodiscard]] inline bool asks_for_sharing(const LoadOptions& options) {
  return options.slices || !options.overlap_ops.empty();
}

/// For a built-in type of any format. `onnx_type` is its ONNX equivalent, or empty.
[[nodiscard]] shapes::AccessPattern::Kind access_kind_of(std::string_view type,
                                                         std::string_view onnx_type);

/// Whether a kernel of this kind could finish its output row by row.
[[nodiscard]] bool may_write_in_order(shapes::AccessPattern::Kind kind);

struct SizedOperand {
  const shapes::Value* value = nullptr;
  /// Empty if it is not in the arena.
  std::optional<TensorId> tensor;
};

struct KernelUse {
  shapes::AccessPattern pattern;
  std::vector<SizedOperand> inputs = {};
  std::vector<SizedOperand> outputs = {};
  /// A tensor with four axes is then an image, whose rows have all their pixels' channels.
  bool has_channels_last = false;
};

/// Throws `Error` if the options name the operator's type for overlaps, and it has no order.
void add_slices_and_overlaps(const KernelUse& use, const LoadOptions& options,
                             std::string_view source, Operator& op);

/// Sends a note for each type that the options name for overlaps and that may be misspelt.
void note_unknown_overlap_types(std::span<const Operator> operators, const LoadOptions& options,
                                std::string_view source);

}  // namespace memplan
