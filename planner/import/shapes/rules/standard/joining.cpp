#include "import/shapes/rules/standard/joining.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

bool agree_off_axis(const Shape& a, const Shape& b, std::size_t axis) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (i != axis && a[i] != b[i]) return false;
  }
  return true;
}

std::int64_t concat_axis(const Call& call) {
  return call.opset() < 4 ? call.int_attribute("axis", 1) : call.int_attribute("axis");
}

Shape concat_shape(const Call& call) {
  std::vector<Shape> parts(call.input_count());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = call.shape(i);
  return concatenated_shape(parts, concat_axis(call));
}

void evaluate_concat(Call& call) {
  std::vector<const Cells*> parts(call.input_count());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = &call.cells(i);
  const Shape shape = call.output(0).shape.value_or(Shape());
  call.set_cells(0, concatenated_cells(parts, shape, axis_index(concat_axis(call), shape.size())));
}

void split(Call& call) {
  const std::size_t count = call.output_count();
  for (std::size_t i = 0; i < count; ++i) call.set_type(i, call.dtype(0));
  const Shape& shape = call.shape(0);
  const std::size_t axis = axis_index(call.int_attribute("axis", 0), shape.size());
  Ints extents = list_argument(call, "split", 1);
  if (extents.empty()) {
    const auto ways = static_cast<std::int64_t>(count);
    require(call.int_attribute("num_outputs", ways) == ways,
            "'num_outputs' differs from the number of its outputs");
    extents = chunked(shape[axis], divide_up(shape[axis], ways), count);
  }
  require(extents.size() == count, "it needs one extent for each output");
  std::vector<Value> pieces = split_value(call.input(0), axis, extents);
  for (std::size_t i = 0; i < count; ++i) call.set_value(i, std::move(pieces[i]));
}

}  // namespace

Family joining_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Concat", shaped<concat_shape>, evaluate_concat},
      {"Split", split},
  });
  return rules;
}

Shape concatenated_shape(const std::vector<Shape>& parts, SymInt axis) {
  require(!parts.empty(), "it has nothing to join");
  const auto has_elements = [](const Shape& shape) { return element_count(shape) > 0; };
  const auto model = std::ranges::find_if(parts, has_elements);
  Shape result = model == parts.end() ? parts.front() : *model;
  const std::size_t index = axis_index(axis, result.size());
  result[index] = 0;
  for (const Shape& shape : parts) {
    // Runtimes let a part that adds nothing have any shape.
    if (index < shape.size() ? shape[index] == 0 : !has_elements(shape)) continue;
    require(agree_off_axis(shape, result, index), "the shapes to join differ on another axis");
    result[index] = plus(result[index], shape[index]);
  }
  return result;
}

Cells concatenated_cells(const std::vector<const Cells*>& parts, const Shape& result,
                         std::size_t axis) {
  Cells cells;
  if (element_count(result) == 0) return cells;
  const std::int64_t rows = element_count(part(result, 0, axis)).specialize();
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const Cells* source : parts) {
      const std::int64_t length = std::ssize(*source) / rows;
      const auto first = source->begin() + row * length;
      cells.insert(cells.end(), first, first + length);
    }
  }
  return cells;
}

std::vector<Value> split_value(const Value& whole, std::size_t axis, const Ints& extents) {
  if (!whole.shape) throw DependsOnData();
  const Shape& from = *whole.shape;
  require(std::ranges::all_of(extents, [](SymInt extent) { return extent >= 0; }) &&
              std::accumulate(extents.begin(), extents.end(), SymInt{0}, plus) == from[axis],
          "the pieces do not add up to the extent that is split");
  std::vector<Value> pieces;
  SymInt start = 0;
  for (const SymInt extent : extents) {
    const Shape shape = spliced(from, axis, 1, {extent});
    pieces.push_back({.dtype = whole.dtype,
                      .shape = shape,
                      .postponed = whole.postponed,
                      .depends_on_data = whole.depends_on_data});
    if (whole.cells) {
      Cells cells;
      for_each_index(shape, [&](Ints& index) {
        index[axis] += start;
        cells.push_back((*whole.cells)[offset_of(from, index)]);
      });
      pieces.back().cells = std::make_shared<const Cells>(std::move(cells));
    }
    start += extent;
  }
  return pieces;
}

Ints chunked(SymInt total, SymInt chunk, std::size_t count) {
  Ints extents(count);
  for (SymInt& extent : extents) {
    extent = std::min(chunk, total);
    total -= extent;
  }
  return extents;
}

}  // namespace memplan::shapes::standard
