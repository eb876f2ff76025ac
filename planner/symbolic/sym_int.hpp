#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "memplan/diagnostic.hpp"

namespace memplan {

namespace symbolic {
struct Dependence;
}

/// A number is too large at the point. Unlike other errors, it says nothing of the region.
struct Overflow : Error {
  using Error::Error;
};

/// An integer that may depend on dimensions which have ranges. It holds its value at one point,
/// and beside that its formula, so a shape rule is written once for numbers and formulas alike.
///
/// A comparison gives its answer at that point, and narrows the region that is being explored to
/// where the answer is the same. Arithmetic throws `Overflow`, or `Error` for a division by zero.
/// One that is not constant must not outlive its `Exploration`, or be used in a later region.
class SymInt {
 public:
  SymInt() = default;
  template <std::integral Number>
  constexpr SymInt(Number value) : hint_(static_cast<std::int64_t>(value)) {}
  SymInt(std::int64_t hint, const symbolic::Dependence* dependence)
      : hint_(hint), dependence_(dependence) {}

  [[nodiscard]] bool is_constant() const { return dependence_ == nullptr; }
  /// Its value at the point. That is for messages: nothing may be decided by it.
  [[nodiscard]] std::int64_t hint() const { return hint_; }
  [[nodiscard]] const symbolic::Dependence* dependence() const { return dependence_; }

  /// Its value, with the region narrowed to that. Each other value then costs a region of its own.
  [[nodiscard]] std::int64_t specialize() const {
    if (!is_constant()) narrow_to_hint(*this);
    return hint_;
  }
  /// The same, for a position or a count that is known not to be negative.
  [[nodiscard]] std::size_t as_index() const { return static_cast<std::size_t>(specialize()); }

  friend SymInt operator+(SymInt a, SymInt b) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(a.hint_, b.hint_, &sum)) fail_overflow();
    return are_constant(a, b) ? SymInt(sum) : combine(Operation::add, a, b, sum);
  }
  friend SymInt operator-(SymInt a, SymInt b) {
    std::int64_t difference = 0;
    if (__builtin_sub_overflow(a.hint_, b.hint_, &difference)) fail_overflow();
    return are_constant(a, b) ? SymInt(difference) : combine(Operation::subtract, a, b, difference);
  }
  friend SymInt operator*(SymInt a, SymInt b) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(a.hint_, b.hint_, &product)) fail_overflow();
    return are_constant(a, b) ? SymInt(product) : combine(Operation::multiply, a, b, product);
  }
  /// These two round towards zero, as for any integer.
  friend SymInt operator/(SymInt a, SymInt b);
  friend SymInt operator%(SymInt a, SymInt b) { return a - (a / b * b); }
  friend SymInt floor_divide(SymInt a, SymInt positive);

  SymInt operator-() const { return 0 - *this; }
  SymInt& operator+=(SymInt other) { return *this = *this + other; }
  SymInt& operator-=(SymInt other) { return *this = *this - other; }
  SymInt& operator*=(SymInt other) { return *this = *this * other; }
  SymInt& operator/=(SymInt other) { return *this = *this / other; }
  SymInt& operator%=(SymInt other) { return *this = *this % other; }
  SymInt& operator++() { return *this += 1; }

  // Not by <=>, whose three answers would make three regions.
  friend bool operator==(SymInt a, SymInt b) {
    if (!are_constant(a, b)) keep_equality(a, b);
    return a.hint_ == b.hint_;
  }
  friend bool operator<(SymInt a, SymInt b) {
    if (!are_constant(a, b)) keep_order(a, b);
    return a.hint_ < b.hint_;
  }
  friend bool operator>(SymInt a, SymInt b) { return b < a; }
  friend bool operator<=(SymInt a, SymInt b) { return !(b < a); }
  friend bool operator>=(SymInt a, SymInt b) { return !(a < b); }

 private:
  enum class Operation : std::uint8_t { add, subtract, multiply, floor_divide };

  static bool are_constant(SymInt a, SymInt b) { return a.is_constant() && b.is_constant(); }
  [[noreturn]] static void fail_overflow();
  static SymInt combine(Operation operation, SymInt a, SymInt b, std::int64_t hint);
  static void keep_equality(SymInt a, SymInt b);
  static void keep_order(SymInt a, SymInt b);
  static void narrow_to_hint(SymInt value);

  std::int64_t hint_ = 0;
  const symbolic::Dependence* dependence_ = nullptr;
};

using SymDims = std::map<std::string, SymInt, std::less<>>;

[[nodiscard]] inline SymInt abs(SymInt value) { return value < 0 ? -value : value; }

/// For what is of use only if it holds at every point, such as a view. Unlike ==, a false answer
/// speaks of one point alone, and so costs no region.
[[nodiscard]] inline bool are_always_equal(SymInt a, SymInt b) {
  return a.hint() == b.hint() && a == b;
}

/// Its formula, or nothing for a constant.
[[nodiscard]] std::string formula_text(SymInt value);

/// Any function of its argument alone, such as arithmetic in floating point. The result gets a
/// formula only when it is computed with or compared, from a table of the function's values.
[[nodiscard]] SymInt map(SymInt argument, std::function<std::int64_t(std::int64_t)> function);

/// The same for two. If they vary apart, it throws `Postponed` or else specializes the second.
[[nodiscard]] SymInt map(SymInt a, SymInt b,
                         const std::function<std::int64_t(std::int64_t, std::int64_t)>& function);

/// Stands for work that would take a region for each value of an integer, and whose result is
/// seldom needed.
class Postponed {
 public:
  Postponed() = default;
  /// It is false if the work should be done now: `cause` is constant, or was demanded before.
  explicit Postponed(SymInt cause);

  explicit operator bool() const { return cause_ != nullptr; }
  /// Abandons the region, to be explored again with the work done.
  [[noreturn]] void demand() const;

 private:
  const symbolic::Dependence* cause_ = nullptr;
};

}  // namespace memplan
