#include "import/tflite/operands.hpp"

#include <algorithm>
#include <limits>

#include "import/shapes/call.hpp"
#include "memplan/basics.hpp"

namespace memplan::tflite {

using shapes::require;

const shapes::Shape& Operands::shape(std::size_t input) const {
  const shapes::Value* value = find(input);
  if (value == nullptr || !value->shape || (value->is_bound && !takes_bounds)) throw Unknown();
  return *value->shape;
}

const shapes::Shape& Operands::shape(std::size_t input, std::size_t rank) const {
  require(shape(input).size() == rank, "an input has the wrong number of axes");
  return shape(input);
}

const shapes::Cells& Operands::cells(std::size_t input) const {
  const shapes::Value* value = find(input);
  if (value == nullptr || value->needed_cells() == nullptr) throw Unknown();
  return *value->cells;
}

const shapes::Cells& Operands::cells(std::size_t input, std::size_t count) const {
  require(cells(input).size() == count, "an input has the wrong number of elements");
  return cells(input);
}

bool fits_32_bits(SymInt number) {
  using Limits = std::numeric_limits<std::int32_t>;
  return number >= Limits::min() && number <= Limits::max();
}

bool fill_to_count(shapes::Shape& shape, SymInt count) {
  if (const auto rest = std::ranges::find(shape, open_extent); rest != shape.end()) {
    *rest = 1;
    *rest = count / std::max<SymInt>(shapes::element_count(shape), 1);
  }
  return shapes::element_count(shape) == count;
}

void fill_from_record(shapes::Shape& shape, const shapes::Shape& recorded) {
  if (shape.size() != recorded.size()) return;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == open_extent) shape[axis] = recorded[axis];
  }
}

bool is_masked(const Operator& op, SliceMask mask, std::size_t entry) {
  return entry < 32 && ((op.options.uint32(static_cast<Table::Slot>(mask)) >> entry) & 1U) != 0;
}

bool only_steps_forward(const Operands& in) {
  return std::ranges::all_of(in.cells(3), [](SymInt step) { return step > 0; });
}

AxisSlice strided_slice(const Operands& in, std::size_t entry, SymInt extent) {
  const bool end_is_length = in.op.options.flag(strided_slice_slot::offset);
  if (end_is_length) throw Unknown();
  const auto cell = [&](std::size_t input) {
    require(entry < in.cells(input).size(), "its bounds and strides differ in number");
    return in.cells(input)[entry];
  };

  const SymInt step = cell(3);
  if (step == 0) throw Error("a stride is 0");
  const SymInt start = step > 0 ? 0 : extent - 1;
  const SymInt stop = step > 0 ? extent : -1;
  const auto bound = [&](std::size_t input) {
    const SymInt index = cell(input) < 0 ? cell(input) + extent : cell(input);
    return std::clamp(index, std::min(start, stop), std::max(start, stop));
  };
  const SymInt first = is_masked(in.op, SliceMask::begin, entry) ? start : bound(1);
  if (is_masked(in.op, SliceMask::shrink, entry)) return {first, step, 1};
  const SymInt end = is_masked(in.op, SliceMask::end, entry) ? stop : bound(2);
  const SymInt rounding = step > 0 ? step - 1 : step + 1;
  return {first, step, std::max<SymInt>((end - first + rounding) / step, 0)};
}

}  // namespace memplan::tflite
