#include "symbolic/sym_int.hpp"

#include <utility>

#include "symbolic/exploration.hpp"

namespace memplan {
namespace {

using symbolic::Dependence;
using symbolic::Exploration;
using symbolic::Formula;

Exploration& exploration_of(SymInt a, SymInt b) {
  return *(a.is_constant() ? b : a).dependence()->exploration;
}

/// The value as a function of its dependence's formula.
std::function<std::int64_t(std::int64_t)> function_of(SymInt value) {
  if (value.is_constant()) return [value](std::int64_t) { return value.hint(); };
  // A copy, so that the result may outlive the region.
  if (value.dependence()->function) return value.dependence()->function;
  return std::identity();
}

SymInt through(const Dependence& source, std::function<std::int64_t(std::int64_t)> function) {
  const SymInt argument = source.exploration->value_of(*source.formula);
  try {
    const std::int64_t hint = function(argument.hint());
    return {hint, &source.exploration->add_function(*source.formula, std::move(function))};
  } catch (...) {
    // It is known to fail only for this argument.
    static_cast<void>(argument.specialize());
    throw;
  }
}

}  // namespace

void SymInt::fail_overflow() { throw Overflow("an extent overflows 64 bits"); }

SymInt operator/(SymInt a, SymInt b) {
  if (b == 0) throw Error("an extent is divided by zero");
  if (SymInt::are_constant(a, b)) return b == -1 ? -a : SymInt(a.hint_ / b.hint_);
  const SymInt size = floor_divide(abs(a), abs(b));
  return (a < 0) == (b < 0) ? size : -size;
}

SymInt floor_divide(SymInt a, SymInt positive) {
  if (positive <= 0) throw Error("an extent is divided by a number that is not positive");
  const std::int64_t hint = symbolic::floor_quotient(a.hint_, positive.hint_);
  if (SymInt::are_constant(a, positive)) return hint;
  return SymInt::combine(SymInt::Operation::floor_divide, a, positive, hint);
}

SymInt SymInt::combine(Operation operation, SymInt a, SymInt b, std::int64_t hint) {
  Exploration& exploration = exploration_of(a, b);
  symbolic::Algebra& algebra = exploration.algebra();
  const Formula& left = exploration.formula_of(a);
  const Formula& right = exploration.formula_of(b);
  switch (operation) {
    case Operation::add:
      return exploration.value_of(algebra.sum(left, right), hint);
    case Operation::subtract:
      return exploration.value_of(algebra.difference(left, right), hint);
    case Operation::multiply:
      return exploration.value_of(algebra.product(left, right), hint);
    default:
      return exploration.value_of(algebra.quotient(left, right), hint);
  }
}

void SymInt::keep_equality(SymInt a, SymInt b) {
  if (a.dependence_ == b.dependence_) return;
  Exploration& exploration = exploration_of(a, b);
  const Formula& left = exploration.formula_of(a);
  exploration.keep_equality(left, exploration.formula_of(b));
}

void SymInt::keep_order(SymInt a, SymInt b) {
  if (a.dependence_ == b.dependence_) return;
  Exploration& exploration = exploration_of(a, b);
  const Formula& left = exploration.formula_of(a);
  exploration.keep_order(left, exploration.formula_of(b));
}

void SymInt::narrow_to_hint(SymInt value) {
  Exploration& exploration = *value.dependence_->exploration;
  const SymInt argument = exploration.value_of(*value.dependence_->formula);
  keep_equality(argument, argument.hint_);
}

std::string formula_text(SymInt value) {
  if (value.is_constant()) return {};
  Exploration& exploration = *value.dependence()->exploration;
  return exploration.text_of(exploration.formula_of(value));
}

SymInt map(SymInt argument, std::function<std::int64_t(std::int64_t)> function) {
  if (argument.is_constant()) return function(argument.hint());
  return through(*argument.dependence(),
                 [inner = function_of(argument), outer = std::move(function)](std::int64_t at) {
                   return outer(inner(at));
                 });
}

SymInt map(SymInt a, SymInt b,
           const std::function<std::int64_t(std::int64_t, std::int64_t)>& function) {
  if (a.is_constant() && b.is_constant()) return function(a.hint(), b.hint());
  if (!a.is_constant() && !b.is_constant() && a.dependence()->formula != b.dependence()->formula) {
    if (const Postponed later(b); later) throw Postponed(later);
    b = b.specialize();
  }
  return through(*(a.is_constant() ? b : a).dependence(),
                 [left = function_of(a), right = function_of(b), function](std::int64_t at) {
                   return function(left(at), right(at));
                 });
}

Postponed::Postponed(SymInt cause) : cause_(cause.dependence()) {
  if (cause_ != nullptr && cause_->exploration->is_demanded(*cause_->formula)) cause_ = nullptr;
}

void Postponed::demand() const { cause_->exploration->demand(*cause_->formula); }

}  // namespace memplan
