#include "import/shapes/views.hpp"

#include <algorithm>
#include <initializer_list>

namespace memplan::shapes {
namespace {

bool is_one_of(std::string_view type, std::initializer_list<std::string_view> types) {
  return std::ranges::find(types, type) != types.end();
}

Shape without_ones(Shape shape) {
  std::erase_if(shape, [](SymInt extent) { return are_always_equal(extent, 1); });
  return shape;
}

bool differ_only_in_ones(const Shape& a, const Shape& b) {
  return std::ranges::equal(without_ones(a), without_ones(b), are_always_equal);
}

/// Whether an integer input is omitted, or is known and all its elements pass the test.
template <class Predicate>
bool holds_throughout(const Call& call, std::size_t input, Predicate test) {
  if (!call.has_input(input)) return true;
  const auto& cells = call.input(input).cells;
  return cells && std::ranges::all_of(*cells, test);
}

bool is_zero(SymInt value) { return are_always_equal(value, 0); }

bool is_idle_pad(const Call& call) {
  return std::ranges::all_of(call.ints_attribute("pads", Ints()), is_zero) &&
         std::ranges::all_of(call.ints_attribute("paddings", Ints()), is_zero) &&
         holds_throughout(call, 1, is_zero);
}

/// Moving only axes of extent 1 moves no byte.
bool is_idle_transpose(const Call& call, const Shape& shape) {
  if (call.find_attribute("perm") == nullptr) return without_ones(shape).size() <= 1;
  std::vector<std::size_t> moved;
  for (const SymInt axis : call.ints_attribute("perm")) {
    const std::size_t index = axis_index(axis, shape.size());
    if (!are_always_equal(shape[index], 1)) moved.push_back(index);
  }
  return std::ranges::is_sorted(moved);
}

}  // namespace

bool is_idle_dropout(const Call& call) {
  if (call.opset() < 7) return call.int_attribute("is_test", 0) != 0;
  return holds_throughout(call, 2, is_zero);
}

bool is_view(const Call& call) {
  if (!call.has_input(0) || call.output_count() == 0) return false;
  const Value& input = call.input(0);
  const Value& output = call.output(0);
  if (!input.shape || !output.shape || input.dtype != output.dtype) return false;

  const std::string_view type = call.type();
  if (is_one_of(type, {"Reshape", "Flatten", "Squeeze", "Unsqueeze", "Identity"})) return true;
  if (type == "Dropout") return is_idle_dropout(call);

  const bool may_be_idle = is_one_of(
      type, {"Cast", "CastLike", "Concat", "Expand", "Pad", "Slice", "Split", "Tile", "Transpose"});
  if (!may_be_idle || !differ_only_in_ones(*input.shape, *output.shape)) return false;
  if (type == "Pad") return is_idle_pad(call);
  if (type == "Slice") return holds_throughout(call, 4, [](SymInt step) { return step > 0; });
  return type != "Transpose" || is_idle_transpose(call, *input.shape);
}

}  // namespace memplan::shapes
