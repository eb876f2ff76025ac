#include <algorithm>
#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

/// Opset 1 gives the type by name.
Dtype cast_target(const Call& call) {
  constexpr auto names = std::to_array<std::string_view>(
      {"UNDEFINED", "FLOAT", "UINT8", "INT8", "UINT16", "INT16", "INT32", "INT64", "STRING", "BOOL",
       "FLOAT16", "DOUBLE", "UINT32", "UINT64"});
  const Attribute* to = call.find_attribute("to");
  const bool is_named = to != nullptr && to->strings.size() == 1;
  const std::int64_t number = is_named
                                  ? std::ranges::find(names, to->strings.front()) - names.begin()
                                  : call.int_attribute("to");
  require(number != 0 && (!is_named || number < std::ssize(names)), "'to' is not a known type");
  return dtype_numbered(number);
}

void set_retyped(Call& call, Dtype dtype) {
  call.set_type(0, dtype);
  call.set_shape(0, call.shape(0));
}

void cast(Call& call) { set_retyped(call, cast_target(call)); }

/// The second input gives only a type, so its data does not count.
void cast_like(Call& call) {
  call.set_type(0, call.dtype(1));
  call.set_value(0, {.dtype = call.dtype(1),
                     .shape = call.shape(0),
                     .depends_on_data = call.input(0).depends_on_data});
}

void evaluate_cast(Call& call) {
  const Dtype from = call.dtype(0);
  const Dtype to = call.output(0).dtype;
  Cells cells = call.cells(0);
  for (SymInt& cell : cells) cell = convert(cell, from, to);
  call.set_cells(0, std::move(cells));
}

void quantize(Call& call) {
  const std::optional<Dtype> given = type_attribute(call, "output_dtype");
  set_retyped(call, call.has_input(2) ? call.dtype(2) : given.value_or(Dtype::u8));
}

void dequantize(Call& call) {
  const std::optional<Dtype> given = type_attribute(call, "output_dtype");
  set_retyped(call, given ? *given : call.dtype(1));
}

void quantize_dynamically(Call& call) {
  call.set(1, Dtype::f32, {});
  call.set(2, Dtype::u8, {});
  set_retyped(call, Dtype::u8);
}

}  // namespace

Family casts_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"BitCast", cast},
      {"Cast", cast, evaluate_cast},
      {"CastLike", cast_like, evaluate_cast, 1},
      {"DequantizeLinear", dequantize},
      {"DynamicQuantizeLinear", quantize_dynamically},
      {"QuantizeLinear", quantize},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
