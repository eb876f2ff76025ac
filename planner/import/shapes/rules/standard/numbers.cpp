#include "import/shapes/rules/standard/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace memplan::shapes::standard {
namespace {

/// Rounds to a binary format with this many significant bits and this largest exponent.
double round_to_format(double real, int digits, int top_exponent) {
  if (real == 0 || !std::isfinite(real)) return real;
  const int last_place = std::max(std::ilogb(real), 1 - top_exponent) - (digits - 1);
  const double nearest = std::ldexp(std::nearbyint(std::ldexp(real, -last_place)), last_place);
  if (std::abs(nearest) < std::ldexp(2.0, top_exponent)) return nearest;
  return std::copysign(std::numeric_limits<double>::infinity(), real);
}

std::int64_t wrap_to(Dtype dtype, std::int64_t value) {
  switch (dtype) {
    case Dtype::boolean:
      return value != 0 ? 1 : 0;
    case Dtype::i8:
      return static_cast<std::int8_t>(value);
    case Dtype::u8:
      return static_cast<std::uint8_t>(value);
    case Dtype::i16:
      return static_cast<std::int16_t>(value);
    case Dtype::u16:
      return static_cast<std::uint16_t>(value);
    case Dtype::i32:
      return static_cast<std::int32_t>(value);
    case Dtype::u32:
      return static_cast<std::uint32_t>(value);
    default:
      return value;
  }
}

/// A u64 from 2^63 on looks negative in a cell, and is no part of any shape.
std::int64_t signed_value(std::int64_t cell, Dtype dtype) {
  if (dtype == Dtype::u64 && cell < 0) throw CannotEvaluate();
  return cell;
}

std::uint64_t bits(std::int64_t value) { return static_cast<std::uint64_t>(value); }

std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(bits(a) + bits(b));
}

std::int64_t wrapping_difference(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(bits(a) - bits(b));
}

std::int64_t wrapping_product(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(bits(a) * bits(b));
}

std::int64_t wrapping_quotient(std::int64_t a, std::int64_t b) {
  if (b == 0) throw CannotEvaluate();
  return b == -1 ? wrapping_difference(0, a) : a / b;
}

constexpr auto sum_of = [](auto a, auto b) { return a + b; };
constexpr auto difference_of = [](auto a, auto b) { return a - b; };
constexpr auto product_of = [](auto a, auto b) { return a * b; };
// `b != b` lets a NaN through from either side.
constexpr auto lesser_of = [](auto a, auto b) { return b < a || b != b ? b : a; };
constexpr auto greater_of = [](auto a, auto b) { return b > a || b != b ? b : a; };

SymInt formula_quotient(SymInt a, SymInt b) {
  if (b == 0) throw CannotEvaluate();
  return a / b;
}

/// Whether an integer is one of its type's as it is.
bool needs_no_wrap(SymInt value, Dtype dtype) {
  if (dtype == Dtype::i64) return true;
  if (dtype == Dtype::u64) return value >= 0;
  const std::int64_t count = std::int64_t{1} << bits_of(dtype);
  const std::int64_t least = wrap_to(dtype, -1) < 0 ? -count / 2 : 0;
  return value >= least && value < least + count;
}

SymInt wrapped(SymInt value, Dtype dtype) {
  if (value.is_constant()) return wrap_to(dtype, value.hint());
  if (dtype == Dtype::boolean) return value != 0;
  return needs_no_wrap(value, dtype) ? value : wrap_to(dtype, value.specialize());
}

std::int64_t on_numbers(const Operation& operation, Dtype dtype, std::int64_t a, std::int64_t b) {
  const Dtype result = operation.gives_boolean ? Dtype::boolean : dtype;
  if (is_real(dtype)) return cell_from_real(operation.on_reals(to_real(a), to_real(b)), result);
  return wrap_to(result, operation.on_ints(signed_value(a, dtype), signed_value(b, dtype)));
}

}  // namespace

double round_to(Dtype dtype, double real) {
  switch (dtype) {
    case Dtype::f16:
      return round_to_format(real, 11, 15);
    case Dtype::bf16:
      return round_to_format(real, 8, 127);
    case Dtype::f32:
      return round_to_format(real, 24, 127);
    default:
      return real;
  }
}

std::int64_t cell_from_real(double real, Dtype dtype) {
  if (is_real(dtype)) return to_cell(round_to(dtype, real));
  if (dtype == Dtype::boolean) return real != 0 ? 1 : 0;
  if (std::isnan(real) || std::abs(real) >= 0x1p63) throw CannotEvaluate();
  const std::int64_t whole = signed_value(static_cast<std::int64_t>(real), dtype);
  if (wrap_to(dtype, whole) != whole) throw CannotEvaluate();
  return whole;
}

double real_from_cell(std::int64_t cell, Dtype dtype) {
  return is_real(dtype) ? to_real(cell) : static_cast<double>(signed_value(cell, dtype));
}

SymInt convert(SymInt cell, Dtype from, Dtype to) {
  if (!is_real(from) && !is_real(to)) return wrapped(cell, to);
  return map(cell, [from, to](std::int64_t number) {
    return cell_from_real(real_from_cell(number, from), to);
  });
}

SymInt Operation::operator()(Dtype dtype, SymInt a, SymInt b) const {
  if (is_real(dtype) ? on_reals == nullptr : on_ints == nullptr) throw CannotEvaluate();
  if (a.is_constant() && b.is_constant()) return on_numbers(*this, dtype, a.hint(), b.hint());
  if (is_real(dtype) || on_formulas == nullptr) {
    return map(a, b, [operation = *this, dtype](std::int64_t left, std::int64_t right) {
      return on_numbers(operation, dtype, left, right);
    });
  }
  if (dtype == Dtype::u64 && (a < 0 || b < 0)) throw CannotEvaluate();
  return wrapped(on_formulas(a, b), gives_boolean ? Dtype::boolean : dtype);
}

constexpr Operation add{wrapping_sum, sum_of, false, sum_of};
constexpr Operation subtract{wrapping_difference, difference_of, false, difference_of};
constexpr Operation multiply{wrapping_product, product_of, false, product_of};
constexpr Operation divide{wrapping_quotient, [](double a, double b) { return a / b; }, false,
                           formula_quotient};
constexpr Operation minimum{lesser_of, lesser_of, false, lesser_of};
constexpr Operation maximum{greater_of, greater_of, false, greater_of};
constexpr Operation equal = comparison<std::equal_to{}>;
constexpr Operation less = comparison<std::less{}>;
constexpr Operation greater = comparison<std::greater{}>;

}  // namespace memplan::shapes::standard
