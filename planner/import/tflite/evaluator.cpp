#include "import/tflite/evaluator.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "import/shapes/broadcast.hpp"
#include "import/shapes/call.hpp"
#include "import/tflite/builtins.hpp"
#include "import/tflite/slots.hpp"
#include "memplan/basics.hpp"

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
  return shapes::element_count(*value.shape).as_index();
}

void set_cells(shapes::Value& value, Cells cells) {
  if (cells.size() == cell_count(value) && std::ranges::all_of(cells, fits_32_bits)) {
    value.cells = std::make_shared<const Cells>(std::move(cells));
  }
}

template <std::integral Integer>
Cells decode(std::string_view data) {
  std::vector<Integer> integers(data.size() / sizeof(Integer));
  if (!integers.empty()) std::memcpy(integers.data(), data.data(), data.size());
  return {integers.begin(), integers.end()};
}

SymInt element(const Operands& in, SymInt index) {
  shapes::require(index >= 0 && index < in.shape(0, 1).front(), "an index is out of range");
  return in.cells(0)[index.as_index()];
}

Cells take(const Operands& in, AxisSlice slice) {
  Cells cells;
  for (SymInt i = 0; i < slice.count; ++i) {
    cells.push_back(element(in, slice.first + i * slice.step));
  }
  return cells;
}

SymInt combine(std::string_view builtin, SymInt a, SymInt b) {
  if (builtin == "ADD") return a + b;
  if (builtin == "SUB") return a - b;
  if (builtin == "MUL") return a * b;
  if (builtin == "MAXIMUM") return std::max(a, b);
  if (builtin == "MINIMUM") return std::min(a, b);
  if (b <= 0) throw Unknown();
  if (builtin == "DIV") return a / b;
  const SymInt remainder = (a % b + b) % b;
  return builtin == "FLOOR_MOD" ? remainder : (a - remainder) / b;
}

Cells arithmetic(const Operands& in, std::size_t count) {
  const bool has_activation = is_one_of(in.op, "ADD SUB MUL DIV") &&
                              in.op.options.flag(arithmetic_slot::fused_activation_function);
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

Cells strided(const Operands& in, std::size_t count) {
  if (count == in.cells(0).size() && only_steps_forward(in)) return in.cells(0);
  if (is_masked(in.op, SliceMask::new_axis, 0) || is_masked(in.op, SliceMask::ellipsis, 0)) {
    throw Unknown();
  }
  return take(in, strided_slice(in, 0, in.shape(0, 1).front()));
}

/// Only along the first axis, where the inputs follow one another.
Cells joined(const Operands& in, std::size_t count) {
  const bool adds_axis = in.op.builtin == "PACK";
  const std::size_t rank = in.shape(0).size() + (adds_axis ? 1 : 0);
  const Table::Slot axis_slot = adds_axis ? pack_slot::axis : concatenation_slot::axis;
  if (shapes::axis_index(in.op.options.int32(axis_slot), rank) != 0) throw Unknown();
  Cells cells;
  for (std::size_t i = 0; i < in.inputs.size() && cells.size() <= count; ++i) {
    cells.insert(cells.end(), in.cells(i).begin(), in.cells(i).end());
  }
  return cells;
}

/// The converter merges an einsum's axes with this.
Cells segment_products(const Operands& in, std::size_t count) {
  const Cells& factors = in.cells(0);
  const Cells& segments = in.cells(1, factors.size());
  Cells products(count, 1);
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (segments[i] < 0 || segments[i] >= count) throw Unknown();
    SymInt& product = products[segments[i].as_index()];
    product = shapes::times(product, factors[i]);
  }
  return products;
}

Cells range(const Operands& in, std::size_t count) {
  Cells cells;
  for (SymInt cell = in.scalar(0); cells.size() < count; cell += in.scalar(2)) {
    cells.push_back(cell);
  }
  return cells;
}

Cells cells_of(const Operands& in, std::size_t count) {
  const Operator& op = in.op;
  if (op.builtin == "SHAPE") return in.shape(0);
  if (op.builtin == "RANK") return {std::ssize(in.shape(0))};
  if (op.builtin == "RANGE") return range(in, count);
  if (is_one_of(op, "RESHAPE SQUEEZE EXPAND_DIMS CAST")) return in.cells(0);
  if (is_one_of(op, "ADD SUB MUL DIV FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM")) {
    return arithmetic(in, count);
  }
  if (op.builtin == "SLICE") return take(in, {in.scalar(1), 1, count});
  if (is_one_of(op, "CONCATENATION PACK")) return joined(in, count);
  if (op.builtin == "STRIDED_SLICE") return strided(in, count);
  if (op.builtin == "UNSORTED_SEGMENT_PROD") return segment_products(in, count);

  Cells cells;
  if (op.builtin == "GATHER") {
    for (const SymInt index : in.cells(1)) cells.push_back(element(in, index));
  } else if (op.builtin == "REDUCE_PROD") {
    cells.push_back(shapes::element_count(in.cells(0)));
  }
  return cells;
}

/// A tensor whose length varies over a range is evaluated only if a shape turns out to need it.
Postponed find_postponement(const Operands& in, const shapes::Value& output) {
  if (!output.shape || is_one_of(in.op, "SHAPE RANK")) return {};
  for (const shapes::Value* input : in.inputs) {
    if (input != nullptr && input->postponed) return input->postponed;
  }
  return Postponed(shapes::element_count(*output.shape));
}

}  // namespace

void read_cells(std::string_view data, shapes::Value& constant) {
  const auto count = cell_count(constant);
  if (!count || data.size() != *count * shapes::bits_of(constant.dtype) / 8) return;
  set_cells(constant, constant.dtype == shapes::Dtype::i32 ? decode<std::int32_t>(data)
                                                           : decode<std::int64_t>(data));
}

void evaluate(const Operands& in, shapes::Value& output) {
  if (const Postponed postponed = find_postponement(in, output)) {
    if (!output.depends_on_data) output.postponed = postponed;
    return;
  }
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
