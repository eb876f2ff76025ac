#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/tables.hpp"
#include "memplan/basics.hpp"

namespace memplan::shapes::standard {
namespace {

/// The extent that -1 stands for. Zeros on both sides cancel.
SymInt missing_extent(Shape from, Shape others) {
  if (std::erase(others, 0) > 0) std::erase(from, 0);
  return element_count(from) / element_count(others);
}

Shape reshape_shape(const Call& call) {
  const Ints wanted = call.has_input(1) ? call.ints(1) : call.ints_attribute("shape");
  const bool zero_copies = call.int_attribute("allowzero", 0) == 0;
  Shape shape = wanted;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0 && zero_copies) shape[axis] = shape_from_rank(call, 0, axis + 1)[axis];
  }
  if (const auto missing = std::ranges::find(shape, -1); missing != shape.end()) {
    *missing = 1;
    *missing = missing_extent(call.shape(0), shape);
  }
  const std::optional<Shape>& from = call.input(0).shape;
  if (from && element_count(*from) != element_count(shape)) {
    throw Error(fmt::format("{} cannot be reshaped to {}", to_text(*from), to_text(wanted)));
  }
  return shape;
}

Shape flatten_shape(const Call& call) {
  const Shape& shape = call.shape(0);
  const std::int64_t axis = call.int_attribute("axis", 1);
  const std::size_t cut = axis == std::ssize(shape) ? shape.size() : axis_index(axis, shape.size());
  return {element_count(part(shape, 0, cut)), element_count(part(shape, cut))};
}

Shape squeeze_shape(const Call& call) {
  constexpr std::int64_t removed = -1;
  const Shape& from = call.shape(0);
  const Ints axes = list_argument(call, "axes", 1);
  Shape shape = from;
  for (const SymInt axis : axes) {
    const std::size_t index = axis_index(axis, shape.size());
    require(from[index] == 1, "an axis to squeeze has an extent other than 1");
    shape[index] = removed;
  }
  std::erase(shape, axes.empty() ? 1 : removed);
  return shape;
}

Shape unsqueeze_shape(const Call& call) {
  Shape shape = call.shape(0);
  const Ints axes = list_argument(call, "axes", 1);
  require(axes.size() <= max_rank, "it adds more than the limit of 64 dimensions");
  std::vector<std::size_t> added = axis_indices(axes, shape.size() + axes.size());
  std::ranges::sort(added);
  for (const std::size_t axis : added) {
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), 1);
  }
  return shape;
}

}  // namespace

Family reshaping_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Flatten", shaped<flatten_shape>, keep_cells},
      {"Reshape", shaped<reshape_shape>, keep_cells},
      {"Squeeze", shaped<squeeze_shape>, keep_cells},
      {"Unsqueeze", shaped<unsqueeze_shape>, keep_cells},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
