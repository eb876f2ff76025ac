#include "formats/tflite/evaluator.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "formats/tflite/builtins.hpp"
#include "memplan/basics.hpp"
#include "shapes/call.hpp"

namespace memplan::tflite {
namespace {

using shapes::Cells;

/// Enough for the paddings of every axis.
constexpr std::int64_t most_cells = 2 * shapes::max_rank;

std::optional<std::size_t> cell_count(const shapes::Value& value) {
  const bool is_index = value.dtype == shapes::Dtype::i32 || value.dtype == shapes::Dtype::i64;
  if (!is_index || !value.shape || shapes::element_count(*value.shape) > most_cells) {
    return std::nullopt;
  }
  return shapes::element_count(*value.shape);
}

void set_cells(shapes::Value& value, Cells cells) {
  if (cells.size() == cell_count(value) &&
      std::ranges::all_of(cells, std::in_range<std::int32_t, std::int64_t>)) {
    value.cells = std::make_shared<const Cells>(std::move(cells));
  }
}

template <class Integer>
Cells decode(std::string_view data) {
  std::vector<Integer> integers(data.size() / sizeof(Integer));
  if (!integers.empty()) std::memcpy(integers.data(), data.data(), data.size());
  return {integers.begin(), integers.end()};
}

std::int64_t element(const Operands& in, std::int64_t index) {
  shapes::require(index >= 0 && index < in.shape(0, 1).front(), "an index is out of range");
  return in.cells(0)[static_cast<std::size_t>(index)];
}

Cells take(const Operands& in, AxisSlice slice) {
  Cells cells;
  for (std::int64_t i = 0; i < slice.count; ++i) {
    cells.push_back(element(in, slice.first + i * slice.step));
  }
  return cells;
}

std::int64_t combine(std::string_view builtin, std::int64_t a, std::int64_t b) {
  if (builtin == "ADD") return a + b;
  if (builtin == "SUB") return a - b;
  if (builtin == "MUL") return a * b;
  if (builtin == "MAXIMUM") return std::max(a, b);
  if (builtin == "MINIMUM") return std::min(a, b);
  if (a < 0 || b <= 0) throw Unknown();
  return builtin == "FLOOR_MOD" ? a % b : a / b;
}

Cells arithmetic(const Operands& in, std::size_t count) {
  const bool has_activation = is_one_of(in.op, "ADD SUB MUL DIV") && in.op.options.flag(0);
  if (has_activation) throw Unknown();
  const auto operand = [&](std::size_t input, std::size_t i) {
    return in.cells(input).size() == 1 ? in.scalar(input) : in.cells(input, count)[i];
  };
  Cells cells;
  for (std::size_t i = 0; i < count; ++i) {
    cells.push_back(combine(in.op.builtin, operand(0, i), operand(1, i)));
  }
  return cells;
}

Cells cells_of(const Operands& in, std::size_t count) {
  const Operator& op = in.op;
  if (op.builtin == "SHAPE") return in.shape(0);
  if (is_one_of(op, "RESHAPE SQUEEZE EXPAND_DIMS CAST")) return in.cells(0);
  if (is_one_of(op, "ADD SUB MUL DIV FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM")) {
    return arithmetic(in, count);
  }
  if (op.builtin == "SLICE") return take(in, {in.scalar(1), 1, static_cast<std::int64_t>(count)});
  if (op.builtin == "STRIDED_SLICE" && !is_masked(op, SliceMask::new_axis, 0) &&
      !is_masked(op, SliceMask::ellipsis, 0)) {
    return take(in, strided_slice(in, 0, in.shape(0, 1).front()));
  }

  Cells cells;
  if (op.builtin == "GATHER") {
    for (const std::int64_t index : in.cells(1)) cells.push_back(element(in, index));
  } else if (op.builtin == "REDUCE_PROD") {
    cells.push_back(shapes::element_count(in.cells(0)));
  } else if (is_one_of(op, "CONCATENATION PACK")) {
    const bool joins_first_axis = op.options.int32(op.builtin == "PACK" ? 1 : 0) == 0;
    if (!joins_first_axis && in.shape(0).size() > (op.builtin == "PACK" ? 0U : 1U)) throw Unknown();
    for (std::size_t i = 0; i < in.inputs.size() && cells.size() <= count; ++i) {
      cells.insert(cells.end(), in.cells(i).begin(), in.cells(i).end());
    }
  }
  return cells;
}

}  // namespace

void read_cells(std::string_view data, shapes::Value& constant) {
  const auto count = cell_count(constant);
  if (!count || data.size() != *count * shapes::bits_of(constant.dtype) / 8) return;
  set_cells(constant, constant.dtype == shapes::Dtype::i32 ? decode<std::int32_t>(data)
                                                           : decode<std::int64_t>(data));
}

void evaluate(const Operands& in, shapes::Value& output) {
  const auto count = cell_count(output);
  if (!count) return;
  try {
    set_cells(output, cells_of(in, *count));
  } catch (const Unknown&) {
    output.cells = nullptr;
  } catch (const Error&) {
    output.cells = nullptr;  // A form that is not evaluated. Its size is known all the same.
  }
}

}  // namespace memplan::tflite
