#include <algorithm>
#include <array>
#include <numeric>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

void permute(Operation& op, Ints axes) {
  for (SymInt& axis : axes) axis = axis_index(axis, axes.size());
  op.add_onnx_output({.type = "Transpose", .attributes = {{"perm", std::move(axes)}}});
}

Ints all_axes(const Operation& op) {
  Ints axes(op.shape(0).size());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

void transpose(Operation& op) {
  Ints axes = op.attributes().ints("axes");
  if (axes.empty()) {
    axes = all_axes(op);
    std::ranges::reverse(axes);
  }
  permute(op, std::move(axes));
}

void swap_axes(Operation& op) {
  Ints axes = all_axes(op);
  std::swap(axes[axis_index(op.attributes().integer("dim1", 0), axes.size())],
            axes[axis_index(op.attributes().integer("dim2", 0), axes.size())]);
  permute(op, std::move(axes));
}

void concatenate(Operation& op, SymInt axis) {
  // A constant that gives only its extent on this axis takes the others from its neighbour.
  const std::size_t known = op.leading_input();
  Shape shape = op.shape(known);
  const std::size_t joined = axis_index(axis, shape.size());
  for (std::size_t i = 0; i < op.input_count(); ++i) {
    const Shape& partial = op.input(i).partial_shape;
    if (partial.size() != shape.size() || partial[joined] < 1) continue;
    shape[joined] = partial[joined];
    op.suggest(i, shape, op.dtype(known));
  }
  op.add_onnx_output(
      {.type = "Concat", .attributes = {{"axis", {axis}}}, .input_count = op.input_count()});
}

void concat(Operation& op) { concatenate(op, op.attributes().integer("dim", 1)); }

/// The axis is "dim" in 1.x and "axis" later. With None, the inputs are flattened.
void numpy_concatenate(Operation& op) {
  const std::string_view name = op.attributes().has("dim") ? "dim" : "axis";
  if (!op.attributes().is_none("dim") && !op.attributes().is_none("axis")) {
    concatenate(op, op.attributes().integer(name, 0));
    return;
  }
  SymInt count = 0;
  for (std::size_t i = 0; i < op.input_count(); ++i) {
    count = plus(count, element_count(op.shape(i)));
  }
  op.add_output({count});
}

void stack(Operation& op) {
  const std::size_t known = op.leading_input();
  Shape shape = op.shape(known);
  for (std::size_t i = 0; i < op.input_count(); ++i) op.expect(i, shape, op.dtype(known));
  const std::size_t axis = axis_index(op.attributes().integer("axis", 0), shape.size() + 1);
  shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), op.input_count());
  op.add_output(shape, op.dtype(known));
}

/// "pad_width" has the widths before and after each axis in turn.
void pad(Operation& op) {
  const Ints widths = op.attributes().ints("pad_width");
  const std::size_t rank = op.shape(0).size();
  require(widths.size() == 2 * rank, "the attribute 'pad_width' needs two numbers for each axis");
  Ints pads(widths.size());
  for (std::size_t i = 0; i < rank; ++i) {
    pads[i] = widths[2 * i];
    pads[rank + i] = widths[2 * i + 1];
  }
  op.add_onnx_output({.type = "Pad", .constants = {pads}});
}

/// For an operator that only repeats elements: with none repeated, it moves no byte.
void add_repeated(Operation& op, const Shape& shape) {
  op.add_output(shape);
  op.set_view(are_always_equal(element_count(shape), element_count(op.shape(0))));
}

void tile(Operation& op) {
  Shape shape = op.shape(0);
  const Ints repeats = op.attributes().ints("reps");
  if (repeats.size() > shape.size()) shape.insert(shape.begin(), repeats.size() - shape.size(), 1);
  std::transform(repeats.rbegin(), repeats.rend(), shape.rbegin(), shape.rbegin(), times);
  add_repeated(op, shape);
}

void repeat(Operation& op) {
  Shape shape = op.attributes().has("axis") ? op.shape(0) : Shape{element_count(op.shape(0))};
  SymInt& extent = shape[axis_index(op.attributes().integer("axis", 0), shape.size())];
  extent = times(extent, op.attributes().integer("repeats"));
  add_repeated(op, shape);
}

void add_broadcast(Operation& op, const Shape& shape) {
  require(shapes::broadcast(op.shape(0), shape) == shape,
          "the input does not broadcast to the new shape");
  add_repeated(op, shape);
}

void broadcast_to(Operation& op) {
  const Shape& old = op.shape(0);
  Shape shape = op.attributes().ints("shape");
  require(shape.size() >= old.size(), "the new shape has fewer axes than the input");
  const SymInt keep = op.is_numpy() ? -2 : 0;
  std::transform(old.rbegin(), old.rend(), shape.rbegin(), shape.rbegin(),
                 [&](SymInt was, SymInt now) { return now == keep ? was : now; });
  add_broadcast(op, shape);
}

void broadcast_axes(Operation& op, const Ints& axes, const Ints& extents) {
  require(axes.size() == extents.size(), "it does not have one extent for each axis");
  Shape shape = op.shape(0);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    shape[axis_index(axes[i], shape.size())] = extents[i];
  }
  add_broadcast(op, shape);
}

void broadcast_axis(Operation& op) {
  broadcast_axes(op, op.attributes().ints("axis"), op.attributes().ints("size"));
}

void broadcast_like(Operation& op) {
  const Shape& like = op.shape(1);
  if (!op.attributes().has("lhs_axes")) {
    add_broadcast(op, like);
    return;
  }
  Ints extents;
  for (const SymInt axis : op.attributes().ints("rhs_axes")) {
    extents.push_back(like[axis_index(axis, like.size())]);
  }
  broadcast_axes(op, op.attributes().ints("lhs_axes"), extents);
}

void move_blocks(Operation& op, std::string_view type) {
  op.add_onnx_output(
      {.type = type, .attributes = {{"blocksize", {op.attributes().positive("block_size")}}}});
}

void depth_to_space(Operation& op) { move_blocks(op, "DepthToSpace"); }
void space_to_depth(Operation& op) { move_blocks(op, "SpaceToDepth"); }

/// A vector is taken for every row of a square.
void triangle(Operation& op) {
  Shape shape = op.shape(0);
  if (shape.size() == 1) shape.push_back(shape.front());
  op.add_output(shape);
}

}  // namespace

Family rearranging_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"transpose _np_transpose _npi_transpose", transpose},
      {"SwapAxis swapaxes _npi_swapaxes", swap_axes},
      {"Concat concat _rnn_param_concat _npi_rnn_param_concat", concat},
      {"_npi_concatenate", numpy_concatenate},
      {"stack _npi_stack", stack},
      {"Pad pad", pad},
      {"tile _npi_tile", tile},
      {"repeat _np_repeat", repeat},
      {"broadcast_to _np_broadcast_to _npi_broadcast_to", broadcast_to},
      {"broadcast_axis broadcast_axes", broadcast_axis},
      {"broadcast_like _npx_broadcast_like", broadcast_like},
      {"depth_to_space", depth_to_space},
      {"space_to_depth", space_to_depth},
      {"reverse flip _npi_flip _np_roll _npi_roll", like_input},
      {"_npi_tril _npi_triu", triangle},
  });
  return rules;
}

}  // namespace memplan::mxnet
