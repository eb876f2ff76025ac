#include "import/tflite/shape_rules.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "import/shapes/broadcast.hpp"
#include "import/shapes/call.hpp"
#include "import/tflite/builtins.hpp"
#include "import/tflite/detections.hpp"
#include "import/tflite/slots.hpp"
#include "import/tflite/tensor_lists.hpp"

namespace memplan::tflite {
namespace {

using shapes::axis_index;
using shapes::require;
using shapes::Shape;

Shape::iterator at_axis(Shape& shape, SymInt axis, std::size_t added_axes = 0) {
  return shape.begin() + static_cast<std::ptrdiff_t>(axis_index(axis, shape.size() + added_axes));
}

Shape with_axis(Shape shape, SymInt axis, SymInt extent) {
  shape.insert(at_axis(shape, axis, 1), extent);
  return shape;
}

Shape without_axis(Shape shape, SymInt axis) {
  shape.erase(at_axis(shape, axis));
  return shape;
}

Shape with_extent(Shape shape, SymInt axis, SymInt extent) {
  *at_axis(shape, axis) = extent;
  return shape;
}

Shape broadcast(const Operands& in) {
  Shape shape = in.shape(0);
  for (std::size_t i = 1; i < in.inputs.size(); ++i) shape = shapes::broadcast(shape, in.shape(i));
  return shape;
}

Shape same_batch(const Operands& in) {
  Shape shape = in.shape(0);
  if (shape.size() < 2) throw Unknown();
  std::fill(shape.begin() + 1, shape.end(), open_extent);
  return shape;
}

/// Over an NHWC image.
Shape slide_window(const Operands& in, SymInt height, SymInt width) {
  const bool is_padded = !in.op.options.flag(window_slot::padding);  // SAME is 0, and VALID 1.
  const auto steps = [&](SymInt extent, SymInt window, SymInt stride) {
    require(window > 0 && stride > 0, "its window and strides must be positive");
    require(is_padded || extent + stride >= window, "its window is larger than its input");
    return (extent + stride - (is_padded ? 1 : window)) / stride;
  };
  const Shape& image = in.shape(0, 4);
  return {image[0], steps(image[1], height, in.op.options.int32(window_slot::stride_h)),
          steps(image[2], width, in.op.options.int32(window_slot::stride_w)), image[3]};
}

Shape convolution(const Operands& in) {
  const bool is_depthwise = in.op.builtin == "DEPTHWISE_CONV_2D";
  const Shape& filter = in.shape(1, 4);
  const std::int64_t across = in.op.options.int32(
      is_depthwise ? depthwise_conv_2d_slot::dilation_w_factor : conv_2d_slot::dilation_w_factor,
      1);
  const std::int64_t down = in.op.options.int32(
      is_depthwise ? depthwise_conv_2d_slot::dilation_h_factor : conv_2d_slot::dilation_h_factor,
      1);
  Shape shape = slide_window(in, (filter[1] - 1) * down + 1, (filter[2] - 1) * across + 1);
  shape.back() = is_depthwise ? filter.back() : filter.front();  // The channels.
  return shape;
}

Shape pool(const Operands& in) {
  const std::int64_t width = in.op.options.int32(pool_2d_slot::filter_width);
  const std::int64_t height = in.op.options.int32(pool_2d_slot::filter_height);
  return slide_window(in, height, width);
}

Shape fully_connected(const Operands& in) {
  const Shape& weights = in.shape(1, 2);
  const bool keeps_axes = in.op.options.flag(fully_connected_slot::keep_num_dims);
  if (keeps_axes) return with_extent(in.shape(0), -1, weights[0]);
  const SymInt count = shapes::element_count(in.shape(0));
  require(weights[1] > 0 && count % weights[1] == 0, "its input does not suit its weights");
  return {count / weights[1], weights[0]};
}

Shape batch_matmul(const Operands& in) {
  const auto operand = [&](std::size_t input, Table::Slot adjoint_slot) {
    Shape shape = in.shape(input);
    const bool is_transposed = in.op.options.flag(adjoint_slot);
    if (is_transposed) std::iter_swap(at_axis(shape, -1), at_axis(shape, -2));
    return shape;
  };
  return shapes::matmul_shape(operand(0, batch_matmul_slot::adj_x),
                              operand(1, batch_matmul_slot::adj_y));
}

Shape reshape(const Operands& in) {
  const Int32s from_options = in.op.options.ints(reshape_slot::new_shape);
  const bool has_shape_input = in.find(1) != nullptr && in.shape(1).size() == 1;
  const SymInt count = shapes::element_count(in.shape(0));
  if (!has_shape_input && count == 1 && (from_options.empty() || is_old_scalar(from_options))) {
    return {};
  }
  if (!has_shape_input && (from_options.empty() || from_options.size() > shapes::max_rank)) {
    throw Unknown();
  }
  Shape shape = has_shape_input ? in.cells(1) : Shape(from_options.begin(), from_options.end());
  require(fill_to_count(shape, count), "its new shape has another number of elements");
  return shape;
}

/// The first input's shape, with the extents of some axes dropped or made 1.
Shape collapse(const Operands& in, const auto& axes, bool keeps_axes) {
  const Shape& input = in.shape(0);
  std::set<std::size_t> collapsed;
  for (const SymInt axis : axes) {
    if (!input.empty()) collapsed.insert(axis_index(axis, input.size()));
  }
  Shape shape;
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (!collapsed.contains(i)) {
      shape.push_back(input[i]);
    } else if (keeps_axes) {
      shape.push_back(1);
    }
  }
  return shape;
}

Shape squeeze(const Operands& in) {
  const Int32s axes = in.op.options.ints(squeeze_slot::squeeze_dims);
  require(axes.size() <= shapes::max_rank, "it names too many axes");
  Shape shape = collapse(in, axes, false);
  if (axes.empty()) std::erase(shape, 1);
  require(shapes::element_count(shape) == shapes::element_count(in.shape(0)),
          "it drops an axis whose extent is not 1");
  return shape;
}

Shape concatenation(const Operands& in) {
  const std::size_t rank = in.shape(0).size();
  const std::int32_t axis = in.op.options.int32(concatenation_slot::axis);
  SymInt total = 0;
  for (std::size_t i = 0; i < in.inputs.size(); ++i) {
    require(without_axis(in.shape(i, rank), axis) == without_axis(in.shape(0), axis),
            "its inputs differ along an axis other than the one that it joins");
    total += in.shape(i)[axis_index(axis, rank)];
  }
  return with_extent(in.shape(0), axis, total);
}

Shape split(const Operands& in) {
  Shape shape = in.shape(1);
  SymInt& extent = *at_axis(shape, in.scalar(0));
  const std::int64_t parts = std::max<std::int64_t>(std::ssize(in.op.outputs), 1);
  require(extent % parts == 0, "its input does not split evenly");
  extent /= parts;
  return shape;
}

Shape transpose(const Operands& in) {
  const Shape& input = in.shape(0);
  Shape shape;
  for (const SymInt axis : in.cells(1, input.size())) {
    shape.push_back(input[axis_index(axis, input.size())]);
  }
  return shape;
}

/// The first input's shape, with each extent changed by `change(axis, extent)`.
Shape per_axis(const Operands& in, const auto& change) {
  Shape shape = in.shape(0);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = change(axis, shape[axis]);
    require(shape[axis] >= 0, "an extent comes out negative");
  }
  return shape;
}

Shape pad(const Operands& in) {
  const shapes::Cells& pads = in.cells(1, 2 * in.shape(0).size());
  return per_axis(in, [&](std::size_t axis, SymInt extent) {
    return pads[2 * axis] + extent + pads[2 * axis + 1];
  });
}

Shape tile(const Operands& in) {
  const shapes::Cells& repeats = in.cells(1, in.shape(0).size());
  return per_axis(in, [&](std::size_t axis, SymInt extent) { return extent * repeats[axis]; });
}

Shape slice(const Operands& in) {
  const shapes::Cells& sizes = in.cells(2, in.shape(0).size());
  return per_axis(in, [&](std::size_t axis, SymInt extent) {
    return sizes[axis] == -1 ? extent - in.cells(1, sizes.size())[axis] : sizes[axis];
  });
}

Shape strided(const Operands& in) {
  const Shape& input = in.shape(0);
  const std::size_t entries = in.cells(3).size();
  Shape shape;
  std::size_t axis = 0;
  const auto keep_all_but = [&](std::size_t last) {
    while (axis + last < input.size()) shape.push_back(input[axis++]);
  };
  for (std::size_t entry = 0; entry < entries; ++entry) {
    if (is_masked(in.op, SliceMask::ellipsis, entry)) {
      std::size_t later_axes = 0;
      for (std::size_t later = entry + 1; later < entries; ++later) {
        if (!is_masked(in.op, SliceMask::new_axis, later)) ++later_axes;
      }
      keep_all_but(later_axes);
    } else if (is_masked(in.op, SliceMask::new_axis, entry)) {
      shape.push_back(1);
    } else {
      require(axis < input.size(), "it slices more axes than its input has");
      const SymInt extent = input[axis++];
      if (is_masked(in.op, SliceMask::shrink, entry)) continue;
      shape.push_back(strided_slice(in, entry, extent).count);
    }
  }
  keep_all_but(0);
  return shape;
}

/// `table` with the axis replaced by those of `indices` after its first `batch_axes`.
Shape gathered(Shape table, SymInt axis, const Shape& indices, SymInt batch_axes) {
  if (batch_axes < 0) batch_axes += std::ssize(indices);
  require(batch_axes >= 0 && batch_axes <= std::ssize(indices), "it has too many batch axes");
  const auto place = table.erase(at_axis(table, axis));
  table.insert(place, indices.begin() + batch_axes.specialize(), indices.end());
  return table;
}

Shape gather_nd(const Operands& in) {
  const Shape& table = in.shape(0);
  Shape shape = without_axis(in.shape(1), -1);
  const SymInt depth = in.shape(1).back();
  require(depth <= std::ssize(table), "its indices have more axes than its input");
  shape.insert(shape.end(), table.begin() + depth.specialize(), table.end());
  return shape;
}

Shape resize(const Operands& in) {
  const Shape& image = in.shape(0, 4);
  const shapes::Cells& size = in.cells(1, 2);
  return {image[0], size[0], size[1], image[3]};
}

/// Both directions: `margins` are added before an axis shrinks, and cut after one grows.
Shape space_and_batch(const Operands& in) {
  const bool to_batch = in.op.builtin == "SPACE_TO_BATCH_ND";
  const shapes::Cells& blocks = in.cells(1);
  const shapes::Cells& margins = in.cells(2, 2 * blocks.size());
  const SymInt block_count = shapes::element_count(blocks);
  require(block_count > 0, "its block is empty");
  return per_axis(in, [&](std::size_t axis, SymInt extent) {
    if (axis == 0) return to_batch ? shapes::times(extent, block_count) : extent / block_count;
    if (axis > blocks.size()) return extent;
    const SymInt margin = margins[2 * axis - 2] + margins[2 * axis - 1];
    return to_batch ? (extent + margin) / blocks[axis - 1] : extent * blocks[axis - 1] - margin;
  });
}

Shape with_blocks_moved(const Operands& in) {
  const Shape& from = in.shape(0, 4);
  const std::int64_t side = in.op.options.int32(space_to_depth_slot::block_size);
  require(side > 0, "its block size is not positive");
  if (in.op.builtin == "DEPTH_TO_SPACE") {
    return {from[0], from[1] * side, from[2] * side, from[3] / (side * side)};
  }
  return {from[0], from[1] / side, from[2] / side, shapes::times(from[3], side * side)};
}

Shape range(const Operands& in) {
  const SymInt step = in.scalar(2);
  require(step != 0, "its step is 0");
  return {(abs(in.scalar(1) - in.scalar(0)) + abs(step) - 1) / abs(step)};
}

struct Rule {
  std::string_view builtins;
  Shape (*derive)(const Operands& in);
};

using In = const Operands&;

constexpr auto rules = std::to_array<Rule>({
    {shaped_like_input, [](In in) { return in.shape(0); }},
    {broadcasting, broadcast},
    {"SELECT", [](In in) { return in.shape(1); }},
    {"CONV_3D LSTM RNN SVDF", same_batch},
    {"DEPTH_TO_SPACE SPACE_TO_DEPTH", with_blocks_moved},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM UNIDIRECTIONAL_SEQUENCE_RNN BIDIRECTIONAL_SEQUENCE_LSTM "
     "BIDIRECTIONAL_SEQUENCE_RNN",
     [](In in) { return with_extent(in.shape(0), -1, open_extent); }},
    {"CONV_2D DEPTHWISE_CONV_2D", convolution},
    {"AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D", pool},
    {"FULLY_CONNECTED", fully_connected},
    {"BATCH_MATMUL", batch_matmul},
    {"RESHAPE", reshape},
    {"SQUEEZE", squeeze},
    {"EXPAND_DIMS", [](In in) { return with_axis(in.shape(0), in.scalar(1), 1); }},
    {"MEAN SUM REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD",
     [](In in) { return collapse(in, in.cells(1), in.op.options.flag(reducer_slot::keep_dims)); }},
    {"ARG_MAX ARG_MIN", [](In in) { return without_axis(in.shape(0), in.scalar(1)); }},
    {"TOPK_V2", [](In in) { return with_extent(in.shape(0), -1, in.scalar(1)); }},
    {"ONE_HOT",
     [](In in) {
       return with_axis(in.shape(0), in.op.options.int32(one_hot_slot::axis), in.scalar(1));
     }},
    {"CONCATENATION", concatenation},
    {"PACK",
     [](In in) {
       return with_axis(in.shape(0), in.op.options.int32(pack_slot::axis), std::ssize(in.inputs));
     }},
    {"UNPACK",
     [](In in) { return without_axis(in.shape(0), in.op.options.int32(unpack_slot::axis)); }},
    {"SPLIT", split},
    {"SPLIT_V", [](In in) { return with_extent(in.shape(0), in.scalar(2), open_extent); }},
    {"TRANSPOSE", transpose},
    {"PAD PADV2 MIRROR_PAD", pad},
    {"TILE", tile},
    {"SLICE", slice},
    {"STRIDED_SLICE", strided},
    {"GATHER",
     [](In in) {
       return gathered(in.shape(0), in.op.options.int32(gather_slot::axis), in.shape(1),
                       in.op.options.int32(gather_slot::batch_dims));
     }},
    {"EMBEDDING_LOOKUP", [](In in) { return gathered(in.shape(1), 0, in.shape(0), 0); }},
    {"GATHER_ND", gather_nd},
    {"RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", resize},
    {"SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND", space_and_batch},
    {"FILL RANDOM_UNIFORM RANDOM_STANDARD_NORMAL TRANSPOSE_CONV CONV_3D_TRANSPOSE",
     [](In in) { return in.cells(0); }},
    {"BROADCAST_TO SPARSE_TO_DENSE", [](In in) { return in.cells(1); }},
    {"SCATTER_ND", [](In in) { return in.cells(2); }},
    {"RANGE", range},
    {"SHAPE", [](In in) { return Shape{std::ssize(in.shape(0))}; }},
    {"RANK", [](In) { return Shape(); }},
});

/// Their rule holds for every output. That of any other is only for its first.
constexpr std::string_view with_like_outputs =
    "BIDIRECTIONAL_SEQUENCE_LSTM BIDIRECTIONAL_SEQUENCE_RNN LSTM RNN SPLIT SPLIT_V SVDF TOPK_V2 "
    "UNIDIRECTIONAL_SEQUENCE_LSTM UNIDIRECTIONAL_SEQUENCE_RNN UNIQUE UNPACK";

const Rule* find_rule(const Operator& op, std::size_t output) {
  if (output > 0 && !is_one_of(op, with_like_outputs)) return nullptr;
  const auto* rule =
      std::ranges::find_if(rules, [&](const Rule& each) { return is_one_of(op, each.builtins); });
  return rule == rules.end() ? nullptr : rule;
}

}  // namespace

bool has_shape_rule(const Operator& op, std::size_t output) {
  return is_detection(op) || takes_from_list(op) || find_rule(op, output) != nullptr;
}

std::optional<Shape> derive_shape(const Operands& in, std::size_t output) {
  try {
    if (is_detection(in.op)) return detection_shape(in.op, output);
    if (takes_from_list(in.op)) return shape_from_list(in);
    const Rule* rule = find_rule(in.op, output);
    return rule == nullptr ? std::nullopt : std::optional(rule->derive(in));
  } catch (const Unknown&) {
    return std::nullopt;
  }
}

shapes::Dtype result_dtype(const Operator& op, const Tensor& record) {
  return is_detection(op) ? shapes::Dtype::f32 : record.dtype;
}

}  // namespace memplan::tflite
