#include "import/tflite/bounds.hpp"

#include <algorithm>
#include <ranges>

#include "import/tflite/builtins.hpp"
#include "import/tflite/shape_rules.hpp"
#include "import/tflite/slots.hpp"

namespace memplan::tflite {
namespace {

constexpr std::string_view monotone =
    "ARG_MAX ARG_MIN BATCH_MATMUL BATCH_TO_SPACE_ND BIDIRECTIONAL_SEQUENCE_LSTM "
    "BIDIRECTIONAL_SEQUENCE_RNN CONCATENATION DEPTH_TO_SPACE EMBEDDING_LOOKUP EXPAND_DIMS GATHER "
    "LSTM MEAN MIRROR_PAD ONE_HOT PACK PAD PADV2 REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN "
    "REDUCE_PROD RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR RNN SELECT SHAPE SLICE "
    "SPACE_TO_BATCH_ND SPACE_TO_DEPTH SPLIT SPLIT_V SUM SVDF TILE TOPK_V2 TRANSPOSE "
    "UNIDIRECTIONAL_SEQUENCE_LSTM UNIDIRECTIONAL_SEQUENCE_RNN UNPACK";

/// Smaller weights can make a larger result.
constexpr std::string_view monotone_in_first_input =
    "AVERAGE_POOL_2D CONV_2D CONV_3D DEPTHWISE_CONV_2D FULLY_CONNECTED L2_POOL_2D MAX_POOL_2D";

bool is_bound(const shapes::Value* input) { return input != nullptr && input->is_bound; }

/// A start that counts from the end moves down as the axis shrinks, away from a fixed end.
bool is_monotone_slice(const Operands& in) {
  const std::size_t entries = in.cells(3).size();
  for (std::size_t entry = 0; entry < entries; ++entry) {
    const bool has_both_ends = !is_masked(in.op, SliceMask::begin, entry) &&
                               !is_masked(in.op, SliceMask::end, entry) &&
                               !is_masked(in.op, SliceMask::shrink, entry);
    if (has_both_ends && in.cells(1, entries)[entry] < 0 && in.cells(2, entries)[entry] >= 0) {
      return false;
    }
  }
  return only_steps_forward(in);
}

}  // namespace

bool reads_bound(const Operands& in) { return std::ranges::any_of(in.inputs, is_bound); }

std::optional<shapes::Shape> worst_case_of(const Operands& in, std::size_t output) {
  const shapes::Value* input = in.find(0);
  if (input == nullptr || !input->shape || input->bounds_only_size()) return std::nullopt;
  const shapes::Shape& shape = *input->shape;
  if (in.op.builtin == "WHERE")
    return shapes::Shape{shapes::element_count(shape), std::ssize(shape)};
  if (in.op.builtin == "UNIQUE" && output == 0) return shapes::Shape{shapes::element_count(shape)};
  return in.op.builtin == "TOPK_V2" ? input->shape : std::nullopt;
}

bool is_monotone(const Operands& in, bool has_recorded_rank) {
  const auto bounds_only_size = [](const shapes::Value* input) {
    return input != nullptr && input->bounds_only_size();
  };
  if (std::ranges::any_of(in.inputs, bounds_only_size)) return false;

  const Operator& op = in.op;
  const bool only_first_is_bound = std::ranges::none_of(in.inputs | std::views::drop(1), is_bound);
  if (is_one_of(op, monotone_in_first_input)) return only_first_is_bound;
  // A shorter tuple of indices gathers more, but would change the rank.
  if (op.builtin == "GATHER_ND") return only_first_is_bound || has_recorded_rank;
  // Without axes, the rank depends on which extents are 1.
  if (op.builtin == "SQUEEZE") return !op.options.ints(squeeze_slot::squeeze_dims).empty();
  if (op.builtin == "STRIDED_SLICE") return is_monotone_slice(in);
  return is_one_of(op, shaped_like_input) || is_one_of(op, broadcasting) || is_one_of(op, monotone);
}

}  // namespace memplan::tflite
