#include <array>
#include <cmath>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

template <class Number>
Number truncated_remainder(Number a, Number b) {
  if constexpr (std::is_floating_point_v<Number>) {
    return std::fmod(a, b);
  } else {
    if (b == 0) throw CannotEvaluate();
    return b == -1 ? Number(0) : a % b;
  }
}

template <class Number>
Number floored_remainder(Number a, Number b) {
  const Number remainder = truncated_remainder(a, b);
  return (a < 0) != (b < 0) && remainder != 0 ? remainder + b : remainder;
}

constexpr Operation at_most = comparison<std::less_equal{}>;
constexpr Operation at_least = comparison<std::greater_equal{}>;
constexpr Operation bits_and{[](std::int64_t a, std::int64_t b) { return a & b; }};
constexpr Operation bits_or{[](std::int64_t a, std::int64_t b) { return a | b; }};
constexpr Operation bits_xor{[](std::int64_t a, std::int64_t b) { return a ^ b; }};

/// Runtimes disagree on a shift by the type's width or more.
void evaluate_shift(Call& call) {
  const Dtype dtype = call.dtype(0);
  const bool is_left = call.string_attribute("direction", "") == "LEFT";
  fill_output(call, [&](const Ints& index) {
    const SymInt value = broadcast_cell_at(call, 0, index);
    const std::int64_t places = broadcast_cell_at(call, 1, index).specialize();
    if (value < 0 || places < 0 || places >= bits_of(dtype)) throw CannotEvaluate();
    const auto shift = [=](std::int64_t bits) { return is_left ? bits << places : bits >> places; };
    return convert(map(value, shift), Dtype::i64, dtype);
  });
}

/// Before opset 7, `axis` lines the inputs up in another way than NumPy does.
void decline_early_broadcast(const Call& call) {
  if (call.find_attribute("axis") != nullptr) throw CannotEvaluate();
}

void fold_inputs(Call& call, const Operation& operation) {
  decline_early_broadcast(call);
  const Dtype dtype = call.dtype(0);
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    if (is_real(call.dtype(i)) != is_real(dtype)) throw CannotEvaluate();
  }
  fill_output(call, [&](const Ints& index) {
    SymInt cell = broadcast_cell_at(call, 0, index);
    for (std::size_t i = 1; i < call.input_count(); ++i) {
      cell = operation(dtype, cell, broadcast_cell_at(call, i, index));
    }
    return cell;
  });
}

template <const Operation& operation>
void fold(Call& call) {
  fold_inputs(call, operation);
}

void evaluate_mod(Call& call) {
  constexpr Operation truncated{truncated_remainder, truncated_remainder, false,
                                truncated_remainder};
  constexpr Operation floored{floored_remainder, floored_remainder, false, floored_remainder};
  fold_inputs(call, call.int_attribute("fmod", 0) != 0 ? truncated : floored);
}

void evaluate_pow(Call& call) {
  decline_early_broadcast(call);
  const Dtype dtype = call.dtype(0);
  const auto raise = [dtype, exponent_type = call.dtype(1)](std::int64_t base,
                                                            std::int64_t exponent) {
    const double power =
        std::pow(real_from_cell(base, dtype), real_from_cell(exponent, exponent_type));
    const bool may_have_lost_digits = !is_real(dtype) && std::abs(power) >= 0x1p53;
    if (may_have_lost_digits) throw CannotEvaluate();
    return cell_from_real(power, dtype);
  };
  fill_output(call, [&](const Ints& index) {
    return map(broadcast_cell_at(call, 0, index), broadcast_cell_at(call, 1, index), raise);
  });
}

void evaluate_where(Call& call) {
  fill_output(call, [&](const Ints& index) {
    return broadcast_cell_at(call, broadcast_cell_at(call, 0, index) != 0 ? 1 : 2, index);
  });
}

constexpr auto arithmetic = shaped<broadcast_shape>;
constexpr auto predicate = typed<Dtype::boolean, broadcast_shape>;

}  // namespace

Family binary_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Add", arithmetic, fold<add>},
      {"And", predicate, fold<bits_and>},
      {"BitShift", arithmetic, evaluate_shift},
      {"BitwiseAnd", arithmetic, fold<bits_and>},
      {"BitwiseOr", arithmetic, fold<bits_or>},
      {"BitwiseXor", arithmetic, fold<bits_xor>},
      {"Div", arithmetic, fold<divide>},
      {"Equal", predicate, fold<equal>},
      {"GeGLU", arithmetic},
      {"Greater", predicate, fold<greater>},
      {"GreaterOrEqual", predicate, fold<at_least>},
      {"Less", predicate, fold<less>},
      {"LessOrEqual", predicate, fold<at_most>},
      {"Max", arithmetic, fold<maximum>},
      {"Mean", arithmetic},
      {"Min", arithmetic, fold<minimum>},
      {"Mod", arithmetic, evaluate_mod},
      {"Mul", arithmetic, fold<multiply>},
      {"Or", predicate, fold<bits_or>},
      {"Pow", arithmetic, evaluate_pow},
      {"Sub", arithmetic, fold<subtract>},
      {"Sum", arithmetic, fold<add>},
      {"SwiGLU", arithmetic},
      {"Where", shaped<broadcast_shape, 1>, evaluate_where},
      {"Xor", predicate, fold<bits_xor>},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
