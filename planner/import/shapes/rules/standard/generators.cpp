#include <algorithm>
#include <array>
#include <cmath>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"
#include "memplan/basics.hpp"

namespace memplan::shapes::standard {
namespace {

Value constant_of(Dtype dtype, Cells cells, bool is_list) {
  require(is_list || cells.size() == 1, "its value is not one number");
  Value value{.dtype = dtype, .shape = is_list ? Shape{std::ssize(cells)} : Shape()};
  if (is_evaluated(dtype) && std::ssize(cells) <= max_cells) {
    value.cells = std::make_shared<const Cells>(std::move(cells));
  }
  return value;
}

Value constant_value(const Call& call) {
  for (const std::string_view name : {"value", "sparse_value"}) {
    const Attribute* attribute = call.find_attribute(name);
    if (attribute != nullptr && attribute->tensor) return *attribute->tensor;
  }
  for (const std::string_view name : {"value_int", "value_ints", "value_float", "value_floats",
                                      "value_string", "value_strings"}) {
    const Attribute* attribute = call.find_attribute(name);
    if (attribute == nullptr) continue;
    const bool is_list = name.ends_with('s');
    if (name.starts_with("value_int")) return constant_of(Dtype::i64, attribute->ints, is_list);
    if (name.starts_with("value_string")) {
      return constant_of(Dtype::string, Cells(attribute->strings.size()), is_list);
    }
    Cells cells(attribute->reals.size());
    std::ranges::transform(attribute->reals, cells.begin(), to_cell);
    return constant_of(Dtype::f32, std::move(cells), is_list);
  }
  throw Error("it has no value");
}

void constant(Call& call) { call.set_value(0, constant_value(call)); }

/// Null for the default, a 32-bit zero.
const Value* filler_of(const Call& call) {
  const Attribute* value = call.find_attribute("value");
  require(value == nullptr || value->tensor, "'value' is not a tensor");
  return value == nullptr ? nullptr : value->tensor.get();
}

void constant_of_shape(Call& call) {
  const Value* filler = filler_of(call);
  call.set_type(0, filler == nullptr ? Dtype::f32 : filler->dtype);
  call.set_shape(0, call.ints(0));
}

void evaluate_constant_of_shape(Call& call) {
  const Value* filler = filler_of(call);
  if (filler != nullptr && (!filler->cells || filler->cells->size() != 1)) return;
  const std::size_t count = element_count(call.ints(0)).as_index();
  call.set_cells(0, Cells(count, filler == nullptr ? 0 : filler->cells->front()));
}

void shape(Call& call) {
  call.set_type(0, Dtype::i64);
  const Shape& whole = call.shape(0);
  const std::int64_t rank = std::ssize(whole);
  const auto bound = [&](std::string_view name, std::int64_t fallback) {
    const std::int64_t axis = call.int_attribute(name, fallback);
    return static_cast<std::size_t>(std::max<std::int64_t>(axis < 0 ? axis + rank : axis, 0));
  };
  call.set_value(0, constant_ints(part(whole, bound("start", 0), bound("end", rank))));
}

void size(Call& call) {
  const Value& input = call.input(0);
  if (input.shape || input.fault) {
    call.set_value(0, constant_of(Dtype::i64, {element_count(call.shape(0))}, false));
  } else {
    call.set(0, Dtype::i64, {});
  }
}

SymInt real_range_length(const Call& call) {
  const double delta = call.scalar_real(2);
  require(delta != 0, "its step is 0");
  // Runtimes take the difference exactly or in the inputs' type, so allow for the longer.
  const double span = call.scalar_real(1) - call.scalar_real(0);
  const double rounded = call.dtype(0) == Dtype::f32 ? round_to(Dtype::f32, span) : span;
  return to_extent(std::max(std::ceil(std::max(span / delta, rounded / delta)), 0.0));
}

/// Such reals count as integers do, so a length that varies over a range keeps its formula.
bool holds_small_integers(const Call& call) {
  const auto is_small_integer = [](std::int64_t cell) {
    const double real = to_real(cell);
    return std::abs(real) <= 0x1p22 && real == std::floor(real);
  };
  for (std::size_t input = 0; input < 3; ++input) {
    for (const SymInt cell : call.cells(input)) {
      if (!is_real(call.dtype(input)) || map(cell, is_small_integer) == 0) return false;
    }
  }
  return call.scalar_int(2) != 0;
}

Shape range_shape(const Call& call) {
  if (is_real(call.dtype(0)) && !holds_small_integers(call)) return {real_range_length(call)};
  const SymInt span = call.scalar_int(1) - call.scalar_int(0);
  const SymInt delta = call.scalar_int(2);
  const SymInt sign = delta < 0 ? -1 : 1;
  return {std::max<SymInt>(divide_up(times(span, sign), times(delta, sign)), 0)};
}

void evaluate_range(Call& call) {
  const Dtype dtype = call.dtype(0);
  if (is_real(dtype)) {
    const double start = call.scalar_real(0);
    const double delta = call.scalar_real(2);
    fill_output(call, [&](const Ints& index) {
      return cell_from_real(start + static_cast<double>(index[0].specialize()) * delta, dtype);
    });
  } else {
    const SymInt start = call.scalar_int(0);
    const SymInt delta = call.scalar_int(2);
    fill_output(call, [&](const Ints& index) { return start + index[0] * delta; });
  }
}

/// The input's shape, and its type unless `dtype` gives another.
void like_input_or_dtype(Call& call) {
  const std::optional<Dtype> given = type_attribute(call, "dtype");
  call.set_type(0, given ? *given : call.dtype(0));
  call.set_shape(0, call.shape(0));
}

void random(Call& call) {
  call.set_random();
  call.set(0, type_attribute(call, "dtype").value_or(Dtype::f32), call.ints_attribute("shape"));
}

void random_like(Call& call) {
  call.set_random();
  like_input_or_dtype(call);
}

void multinomial(Call& call) {
  call.set_random();
  call.set_type(0, type_attribute(call, "dtype").value_or(Dtype::i32));
  call.set_shape(0, {call.shape(0, 2, 2)[0], call.int_attribute("sample_size", 1)});
}

}  // namespace

Family generators_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Bernoulli", random_like},
      {"Constant", constant},
      {"ConstantOfShape", constant_of_shape, evaluate_constant_of_shape},
      {"EyeLike", like_input_or_dtype},
      {"Multinomial", multinomial},
      {"RandomNormal", random},
      {"RandomNormalLike", random_like},
      {"RandomUniform", random},
      {"RandomUniformLike", random_like},
      {"Range", shaped<range_shape>, evaluate_range},
      {"Shape", shape},
      {"Size", size},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
