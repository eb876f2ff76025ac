#include "import/tflite/access_patterns.hpp"

#include <algorithm>

#include "import/sharing.hpp"
#include "import/tflite/aliases.hpp"
#include "import/tflite/builtins.hpp"

namespace memplan::tflite {
namespace {

using shapes::AccessPattern;

std::int64_t fixed(SymInt extent) {
  if (!extent.is_constant()) throw Unknown();
  return extent.hint();
}

/// Padding that does not split evenly has its odd point at the end.
shapes::SlidingWindow window_along(const Operator& op, SymInt image, std::int64_t taps,
                                   std::int64_t dilation, Table::Slot stride_slot) {
  const std::int64_t stride = op.options.int32(stride_slot);
  if (stride <= 0 || taps <= 0 || dilation <= 0) throw Unknown();
  if (op.options.flag(window_slot::padding)) return {stride, 0};  // VALID.
  const std::int64_t last_start = (fixed(image) - 1) / stride * stride;
  const std::int64_t span = ((taps - 1) * dilation) + 1;
  return {stride, std::max<std::int64_t>(last_start + span - fixed(image), 0) / 2};
}

/// Libraries have other kernels for groups and for an image of one row, so those get no subtype.
std::string_view subtype_of_convolution(const Operands& in) {
  const shapes::Shape& image = in.shape(0, 4);
  const shapes::Shape& filter = in.shape(1, 4);
  if (fixed(filter[1]) == 1 && fixed(filter[2]) == 1) return pointwise_convolutions;
  const bool is_plain = fixed(image[1]) > 1 && fixed(image[3]) == fixed(filter[3]);
  return is_plain ? plain_convolutions : "";
}

void add_windows(const Operands& in, AccessPattern& pattern) {
  const Operator& op = in.op;
  const bool is_pool = !is_one_of(op, "CONV_2D DEPTHWISE_CONV_2D");
  const bool is_depthwise = op.builtin == "DEPTHWISE_CONV_2D";
  const std::int64_t height =
      is_pool ? op.options.int32(pool_2d_slot::filter_height) : fixed(in.shape(1, 4)[1]);
  const std::int64_t width =
      is_pool ? op.options.int32(pool_2d_slot::filter_width) : fixed(in.shape(1, 4)[2]);
  if (op.builtin == "CONV_2D") pattern.subtype = subtype_of_convolution(in);

  const auto dilation = [&](Table::Slot of_depthwise, Table::Slot of_plain) -> std::int64_t {
    return is_pool ? 1 : op.options.int32(is_depthwise ? of_depthwise : of_plain, 1);
  };
  const std::int64_t down =
      dilation(depthwise_conv_2d_slot::dilation_h_factor, conv_2d_slot::dilation_h_factor);
  const std::int64_t across =
      dilation(depthwise_conv_2d_slot::dilation_w_factor, conv_2d_slot::dilation_w_factor);
  const shapes::Shape& image = in.shape(0, 4);
  pattern.windows = {window_along(op, image[1], height, down, window_slot::stride_h),
                     window_along(op, image[2], width, across, window_slot::stride_w)};
}

AccessPattern pattern_of_slice(const Operands& in) {
  const shapes::Shape& whole = in.shape(0);
  std::vector<AxisSlice> axes;
  for (const SymInt extent : whole) {
    const std::size_t axis = axes.size();
    if (in.op.builtin == "SLICE") {
      const SymInt first = in.cells(1, whole.size())[axis];
      const SymInt count = in.cells(2, whole.size())[axis];
      axes.push_back({first, 1, count == -1 ? extent - first : count});
    } else if (axis >= in.cells(1).size()) {
      axes.push_back({0, 1, extent});
    } else if (is_masked(in.op, SliceMask::ellipsis, axis) ||
               is_masked(in.op, SliceMask::new_axis, axis)) {
      throw Unknown();
    } else {
      axes.push_back(strided_slice(in, axis, extent));
      if (is_masked(in.op, SliceMask::shrink, axis)) axes.back().count = 1;
    }
    if (axes.back().first < 0) throw Unknown();
  }
  return shapes::slice_pattern(whole, axes);
}

/// Otherwise a kernel that joins rescales its inputs.
bool copies_unchanged(const Operator& op, std::span<const Tensor> records) {
  const auto is_like_output = [&](std::int32_t input) {
    return input != omitted && op.outputs.front() != omitted &&
           are_quantised_alike(records[static_cast<std::size_t>(input)],
                               records[static_cast<std::size_t>(op.outputs.front())]);
  };
  return !op.outputs.empty() && !op.options.flag(concatenation_slot::fused_activation_function) &&
         std::ranges::all_of(op.inputs, is_like_output);
}

}  // namespace

AccessPattern access_pattern_of(const Operands& in, std::span<const Tensor> records) {
  const Operator& op = in.op;
  AccessPattern pattern{access_kind_of(op.builtin, onnx_equivalent(op))};
  if (in.find(0) == nullptr || std::ranges::count(op.outputs, omitted) > 0)
    return {pattern.kind, false};
  try {
    if (pattern.kind == AccessPattern::Kind::slice) return pattern_of_slice(in);
    if (pattern.kind == AccessPattern::Kind::window) add_windows(in, pattern);
    if (pattern.kind == AccessPattern::Kind::join) pattern.holds = copies_unchanged(op, records);
    if (op.builtin == "BATCH_MATMUL") pattern.holds = !op.options.flag(batch_matmul_slot::adj_x);
  } catch (const Unknown&) {
    pattern.holds = false;
  } catch (const Error&) {
    pattern.holds = false;  // The operator's shape rule reports what is wrong with it.
  }
  return pattern;
}

}  // namespace memplan::tflite
