#include "import/shapes/rules/standard/common.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "memplan/basics.hpp"

namespace memplan::shapes::standard {

void like_input(Call& call) { call.set_like(0, 0); }

void keep_cells(Call& call) { call.set_cells(0, call.cells(0)); }

Shape first_shape(const Call& call) { return call.shape(0); }

Shape broadcast_shape(const Call& call) {
  Shape shape = call.shape(0);
  // Before opset 7, this attribute stretches the second input to the first.
  if (call.int_attribute("broadcast", 0) != 0) return shape;
  for (std::size_t i = 1; i < call.input_count(); ++i) shape = broadcast(shape, call.shape(i));
  return shape;
}

const Shape& shape_from_rank(const Call& call, std::size_t input, std::size_t least) {
  return call.shape(input, least, max_rank);
}

std::optional<Dtype> type_attribute(const Call& call, std::string_view name) {
  const std::int64_t number = call.int_attribute(name, 0);
  if (number == 0) return std::nullopt;
  return dtype_numbered(number);
}

Ints list_argument(const Call& call, std::string_view name, std::size_t input) {
  return call.has_input(input) ? call.ints(input) : call.ints_attribute(name, Ints());
}

std::vector<std::size_t> axis_indices(const Ints& axes, std::size_t rank) {
  std::vector<std::size_t> indices;
  for (const SymInt axis : axes) {
    const std::size_t index = axis_index(axis, rank);
    require(std::ranges::find(indices, index) == indices.end(), "an axis is given twice");
    indices.push_back(index);
  }
  return indices;
}

std::vector<std::size_t> axis_indices_or_all(const Ints& axes, std::size_t rank) {
  if (!axes.empty()) return axis_indices(axes, rank);
  std::vector<std::size_t> all(rank);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Ints part(const Ints& list, std::size_t begin, std::size_t end) {
  end = std::min(end, list.size());
  begin = std::min(begin, end);
  return {list.data() + begin, list.data() + end};
}

Ints joined(Ints first, const Ints& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Ints spliced(const Ints& list, std::size_t position, std::size_t count, const Ints& replacement) {
  return joined(joined(part(list, 0, position), replacement), part(list, position + count));
}

SymInt divide_exactly(SymInt a, SymInt positive) {
  if (positive <= 0 || a % positive != 0) {
    throw Error(fmt::format("{} does not divide into parts of {}", a.hint(), positive.hint()));
  }
  return a / positive;
}

SymInt divide_up(SymInt a, SymInt positive) {
  require(positive > 0, "a step or a count is not positive");
  return floor_divide(a - 1, positive) + 1;
}

std::int64_t to_extent(double real) {
  require(real >= 0 && real < 0x1p63, "an extent is negative, too large or not a number");
  return static_cast<std::int64_t>(real);
}

}  // namespace memplan::shapes::standard
