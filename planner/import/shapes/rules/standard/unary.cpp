#include <array>
#include <cmath>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"
#include "import/shapes/views.hpp"

namespace memplan::shapes::standard {
namespace {

template <SymInt (*function)(SymInt cell, Dtype dtype)>
void map_cells(Call& call) {
  const Dtype dtype = call.dtype(0);
  Cells cells = call.cells(0);
  for (SymInt& cell : cells) cell = function(cell, dtype);
  call.set_cells(0, std::move(cells));
}

/// The standard stretches only the slope, but ONNX Runtime stretches the input too.
Shape prelu_shape(const Call& call) {
  Shape shape = call.shape(0);
  if (call.opset() < 7 || !call.has_input(1)) return shape;
  const Shape& slope = call.shape(1);
  if (slope.size() > shape.size()) shape.insert(shape.begin(), slope.size() - shape.size(), 1);
  for (std::size_t back = 1; back <= slope.size(); ++back) {
    SymInt& extent = shape[shape.size() - back];
    if (extent == 1) extent = slope[slope.size() - back];
  }
  return shape;
}

template <double (*function)(double)>
SymInt through_real(SymInt cell, Dtype dtype) {
  return map(cell, [dtype](std::int64_t number) {
    return cell_from_real(function(real_from_cell(number, dtype)), dtype);
  });
}

template <double (*function)(double)>
constexpr auto map_reals = map_cells<through_real<function>>;

double negative_of(double x) { return -x; }
double floor_of(double x) { return std::floor(x); }
double ceil_of(double x) { return std::ceil(x); }
double round_half_to_even(double x) { return std::nearbyint(x); }
double sqrt_of(double x) { return std::sqrt(x); }
double exp_of(double x) { return std::exp(x); }
double log_of(double x) { return std::log(x); }
double reciprocal_of(double x) { return 1 / x; }
double sign_of(double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }

// The cell 0 is zero in every type.
SymInt negated(SymInt cell, Dtype dtype) {
  return is_real(dtype) ? through_real<negative_of>(cell, dtype) : subtract(dtype, 0, cell);
}
SymInt absolute(SymInt cell, Dtype dtype) {
  return less(dtype, cell, 0) != 0 ? negated(cell, dtype) : cell;
}
SymInt rectified(SymInt cell, Dtype dtype) { return maximum(dtype, cell, 0); }
SymInt is_zero(SymInt cell, Dtype dtype) { return equal(dtype, cell, 0); }
SymInt is_nan(SymInt cell, Dtype dtype) { return 1 - equal(dtype, cell, cell); }
SymInt inverted(SymInt cell, Dtype dtype) { return convert(-1 - cell, Dtype::i64, dtype); }

void evaluate_clip(Call& call) {
  const Dtype dtype = call.dtype(0);
  Cells cells = call.cells(0);
  const auto limit = [&](std::string_view name, std::size_t input, const Operation& operation) {
    if (!call.has_input(input) && call.find_attribute(name) == nullptr) return;
    const SymInt bound = call.has_input(input) ? broadcast_cell_at(call, input, {0})
                                               : cell_from_real(call.real_attribute(name), dtype);
    for (SymInt& cell : cells) cell = operation(dtype, cell, bound);
  };
  limit("min", 1, maximum);
  limit("max", 2, minimum);
  call.set_cells(0, std::move(cells));
}

void identity(Call& call) { call.set_value(0, call.input(0)); }

void dropout(Call& call) {
  if (!is_idle_dropout(call)) call.set_random();
  call.set_like(0, 0);
  call.set_type(1, call.opset() < 10 ? call.dtype(0) : Dtype::boolean);
  call.set_shape(1, call.shape(0));
}

constexpr auto unary_predicate = typed<Dtype::boolean, first_shape>;

}  // namespace

Family unary_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Abs", like_input, map_cells<absolute>},
      {"Acos", like_input},
      {"Acosh", like_input},
      {"Asin", like_input},
      {"Asinh", like_input},
      {"Atan", like_input},
      {"Atanh", like_input},
      {"BitwiseNot", like_input, map_cells<inverted>},
      {"Ceil", like_input, map_reals<ceil_of>},
      {"Celu", like_input},
      {"Clip", like_input, evaluate_clip},
      {"Cos", like_input},
      {"Cosh", like_input},
      {"Dropout", dropout},
      {"Elu", like_input},
      {"Erf", like_input},
      {"Exp", like_input, map_reals<exp_of>},
      {"Expm1", like_input},
      {"Floor", like_input, map_reals<floor_of>},
      {"Gelu", like_input},
      {"HardSigmoid", like_input},
      {"HardSwish", like_input},
      {"Identity", identity},
      {"IsInf", unary_predicate},
      {"IsNaN", unary_predicate, map_cells<is_nan>},
      {"LeakyRelu", like_input},
      {"Log", like_input, map_reals<log_of>},
      {"Log1p", like_input},
      {"Mish", like_input},
      {"Neg", like_input, map_cells<negated>},
      {"Not", unary_predicate, map_cells<is_zero>},
      {"PRelu", shaped<prelu_shape>},
      {"Reciprocal", like_input, map_reals<reciprocal_of>},
      {"Relu", like_input, map_cells<rectified>},
      {"Round", like_input, map_reals<round_half_to_even>},
      {"Selu", like_input},
      {"Shrink", like_input},
      {"Sigmoid", like_input},
      {"Sign", like_input, map_reals<sign_of>},
      {"Sin", like_input},
      {"Sinh", like_input},
      {"Softplus", like_input},
      {"Softsign", like_input},
      {"Sqrt", like_input, map_reals<sqrt_of>},
      {"Swish", like_input},
      {"Tan", like_input},
      {"Tanh", like_input},
      {"ThresholdedRelu", like_input},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
