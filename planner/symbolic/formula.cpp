#include "symbolic/formula.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "symbolic/expression.hpp"

namespace memplan::symbolic {
namespace {

template <class Operation>
Interval over_corners(Interval a, Interval b, Operation operation) {
  const auto [least, most] = std::minmax({operation(a.least, b.least), operation(a.least, b.most),
                                          operation(a.most, b.least), operation(a.most, b.most)});
  return {least, most};
}

Interval range_in(const Factor& factor, std::span<const Interval> box) {
  if (factor.dividend == nullptr) return box[factor.id];
  const Interval divisor = range_in(*factor.divisor, box);
  const Interval positive{std::max<std::int64_t>(divisor.least, 1),
                          std::max<std::int64_t>(divisor.most, 1)};
  return over_corners(range_in(*factor.dividend, box), positive, floor_quotient);
}

std::string operand_text(const Formula& formula) {
  const Factor* factor = formula.only_factor();
  const bool is_one_word = factor != nullptr ? factor->dividend == nullptr : formula.is_constant();
  return is_one_word ? text_of(formula) : fmt::format("({})", text_of(formula));
}

std::string text_of(const Factor& factor, bool stands_alone) {
  if (factor.dividend == nullptr) return operand_for(factor.name);
  const std::string quotient =
      operand_text(*factor.dividend) + "//" + operand_text(*factor.divisor);
  return stands_alone ? quotient : fmt::format("({})", quotient);
}

/// Without its sign.
std::string text_of(const Term& term) {
  std::vector<std::string> parts;
  const std::string digits = std::to_string(term.coefficient).substr(term.coefficient < 0 ? 1 : 0);
  if (digits != "1" || term.factors.empty()) parts.push_back(digits);
  const bool has_one_part = parts.size() + term.factors.size() == 1;
  for (const Factor* factor : term.factors) parts.push_back(text_of(*factor, has_one_part));
  return join(parts, "*");
}

}  // namespace

Interval Interval::within(Interval other) const {
  return {std::max(least, other.least), std::min(most, other.most)};
}

std::int64_t Formula::constant_term() const {
  return !terms.empty() && terms.back().factors.empty() ? terms.back().coefficient : 0;
}

const Factor* Formula::only_factor() const {
  const bool is_one =
      terms.size() == 1 && terms[0].coefficient == 1 && terms[0].factors.size() == 1;
  return is_one ? terms[0].factors[0] : nullptr;
}

// Every step was checked for overflow on the whole box, when the formula was made.
Interval range_in(const Formula& formula, std::span<const Interval> box) {
  Interval sum;
  for (const Term& term : formula.terms) {
    Interval product{term.coefficient, term.coefficient};
    for (const Factor* factor : term.factors) {
      product = over_corners(product, range_in(*factor, box), std::multiplies());
    }
    sum = {sum.least + product.least, sum.most + product.most};
  }
  return sum;
}

// There is no unary minus, so what is added comes first.
std::string text_of(const Formula& formula) {
  std::string text;
  for (const Term& term : formula.terms) {
    if (term.coefficient > 0) text += (text.empty() ? "" : " + ") + text_of(term);
  }
  if (text.empty()) text = "0";
  for (const Term& term : formula.terms) {
    if (term.coefficient < 0) text += " - " + text_of(term);
  }
  return text;
}

}  // namespace memplan::symbolic
