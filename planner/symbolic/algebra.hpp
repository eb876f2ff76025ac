#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "symbolic/formula.hpp"

namespace memplan::symbolic {

/// Says that a formula lies in an interval.
struct Constraint {
  const Formula* formula = nullptr;
  Interval interval;
};

/// A formula as `scale * core + shift`. The core has no constant, its coefficients have no common
/// divisor, and the first is positive. So "4*seq" and "65 - seq" have the same one.
struct Scaled {
  const Formula* core = nullptr;
  std::int64_t scale = 1;
  std::int64_t shift = 0;
};

/// Makes formulas in a normal form, so that most that are equal are seen to be. It owns them.
/// Each call throws `Unprovable` if its result could pass 64 bits, or grows too long.
class Algebra {
 public:
  /// All dimensions are added before anything else is made.
  const Formula& add_dimension(std::string name, Interval range);
  [[nodiscard]] const Box& box() const { return box_; }

  const Formula& constant(std::int64_t value);
  const Formula& sum(const Formula& a, const Formula& b);
  const Formula& difference(const Formula& a, const Formula& b);
  const Formula& product(const Formula& a, const Formula& b);
  /// Rounded down. It holds where the divisor is positive.
  const Formula& quotient(const Formula& dividend, const Formula& divisor);

  /// The formula is not constant, here and below.
  Scaled scaled(const Formula& formula);
  /// The simplest constraint that holds exactly where the formula is not negative.
  Constraint not_negative(const Formula& formula);

 private:
  struct TermsOrder {
    bool operator()(const std::vector<Term>& a, const std::vector<Term>& b) const;
  };
  using Operands = std::pair<const Formula*, const Formula*>;
  /// A model repeats the same few operations in every layer.
  using Results = std::map<Operands, const Formula*>;

  const Formula& formula_of(std::vector<Term> terms);
  [[nodiscard]] Formula measured(std::vector<Term> terms) const;
  const Formula& quotient_by_number(const Formula& dividend, std::int64_t divisor);
  const Formula* exact_quotient(const Formula& dividend, const Formula& divisor);
  const Formula& quotient_factor(const Formula& dividend, const Formula& divisor);
  const Formula& without_positive_factors(const Formula& formula);

  Box box_;
  std::deque<Factor> factors_;
  /// Of each factor over the whole box, by id.
  std::vector<Interval> factor_ranges_;
  std::map<std::vector<Term>, Formula, TermsOrder> formulas_;
  std::map<std::int64_t, const Formula*> constants_;
  Results sums_, differences_, products_, quotients_, quotient_factors_;
};

}  // namespace memplan::symbolic
