#include "import/shapes/rules/standard/indices.hpp"

#include <fmt/core.h>

#include "memplan/basics.hpp"

namespace memplan::shapes::standard {

std::size_t offset_of(const Shape& shape, const Ints& index) {
  require(index.size() == shape.size(), "the ranks of the inputs do not agree");
  SymInt offset = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const SymInt coordinate = index[axis] < 0 ? index[axis] + shape[axis] : index[axis];
    if (coordinate < 0 || coordinate >= shape[axis]) {
      throw Error(fmt::format("the index {} is outside {}", to_text(index), to_text(shape)));
    }
    offset = offset * shape[axis] + coordinate;
  }
  return offset.as_index();
}

SymInt cell_at(const Call& call, std::size_t input, const Ints& index) {
  return call.cells(input)[offset_of(call.shape(input), index)];
}

SymInt broadcast_cell_at(const Call& call, std::size_t input, const Ints& index) {
  const Shape& shape = call.shape(input, 0, index.size());
  auto coordinate = index.end() - std::ssize(shape);
  SymInt offset = 0;
  for (const SymInt extent : shape) {
    require(extent == 1 || *coordinate < extent, "the shapes of the inputs do not broadcast");
    if (extent != 1) offset = offset * extent + *coordinate;
    ++coordinate;
  }
  return call.cells(input)[offset.as_index()];
}

void for_each_index(const Shape& shape, const std::function<void(Ints& index)>& visit) {
  const std::int64_t count = element_count(shape).specialize();
  Ints index;
  for (std::int64_t offset = 0; offset < count; ++offset) {
    index.resize(shape.size());
    std::int64_t rest = offset;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      const std::int64_t extent = shape[axis].specialize();
      index[axis] = rest % extent;
      rest /= extent;
    }
    visit(index);
  }
}

void fill_output(Call& call, const std::function<SymInt(Ints& index)>& cell_of,
                 std::size_t output) {
  const std::optional<Shape>& shape = call.output(output).shape;
  if (!shape) return;
  Cells cells;
  cells.reserve(element_count(*shape).as_index());
  for_each_index(*shape, [&](Ints& index) { cells.push_back(cell_of(index)); });
  call.set_cells(output, std::move(cells));
}

}  // namespace memplan::shapes::standard
