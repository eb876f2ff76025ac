#pragma once

#include "import/shapes/call.hpp"

// Arithmetic on cells as a run would do it: reals are rounded to their type and integers wrap.
// Where runtimes may differ, these throw `CannotEvaluate`.
namespace memplan::shapes::standard {

[[nodiscard]] std::int64_t cell_from_real(double real, Dtype dtype);
[[nodiscard]] double real_from_cell(std::int64_t cell, Dtype dtype);
[[nodiscard]] SymInt convert(SymInt cell, Dtype from, Dtype to);

/// The nearest number that a real type holds.
[[nodiscard]] double round_to(Dtype dtype, double real);

/// A function of two numbers. It is null for a kind of number that it does not take.
struct Operation {
  std::int64_t (*on_ints)(std::int64_t, std::int64_t) = nullptr;
  double (*on_reals)(double, double) = nullptr;
  bool gives_boolean = false;
  /// For integers that vary over a range, where a formula can follow it. It need not wrap.
  SymInt (*on_formulas)(SymInt, SymInt) = nullptr;

  /// Both cells are of this type.
  [[nodiscard]] SymInt operator()(Dtype dtype, SymInt a, SymInt b) const;
};

/// One that gives 1 or 0, such as `comparison<std::less{}>`.
template <auto holds>
constexpr Operation comparison{
    [](std::int64_t a, std::int64_t b) -> std::int64_t { return holds(a, b); },
    [](double a, double b) -> double { return holds(a, b); }, true,
    [](SymInt a, SymInt b) -> SymInt { return holds(a, b); }};

extern const Operation add, subtract, multiply, divide, minimum, maximum, equal, less, greater;

}  // namespace memplan::shapes::standard
