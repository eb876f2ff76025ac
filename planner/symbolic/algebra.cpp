#include "symbolic/algebra.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace memplan::symbolic {
namespace {

constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
constexpr std::size_t longest_formula = 1000;

[[noreturn]] void give_up_on_overflow() { throw Unprovable{"a size may pass 64 bits"}; }

std::int64_t checked_sum(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) give_up_on_overflow();
  return sum;
}

std::int64_t checked_product(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) give_up_on_overflow();
  return product;
}

Interval checked_product(Interval a, Interval b) {
  const auto [least, most] =
      std::minmax({checked_product(a.least, b.least), checked_product(a.least, b.most),
                   checked_product(a.most, b.least), checked_product(a.most, b.most)});
  return {least, most};
}

/// By falling degree, and then by factors. Multiplying two terms by a third keeps their order.
bool comes_before(const Term& a, const Term& b) {
  if (a.factors.size() != b.factors.size()) return a.factors.size() > b.factors.size();
  return std::ranges::lexicographical_compare(a.factors, b.factors, {}, &Factor::id, &Factor::id);
}

std::vector<Term> collected(std::vector<Term> terms) {
  std::ranges::sort(terms, comes_before);
  std::vector<Term> sums;
  for (Term& term : terms) {
    if (!sums.empty() && sums.back().factors == term.factors) {
      sums.back().coefficient = checked_sum(sums.back().coefficient, term.coefficient);
    } else {
      sums.push_back(std::move(term));
    }
  }
  std::erase_if(sums, [](const Term& term) { return term.coefficient == 0; });
  return sums;
}

bool has_factors_of(const Term& term, const Term& other) {
  return std::ranges::includes(term.factors, other.factors, {}, &Factor::id, &Factor::id);
}

Term without_factors_of(const Term& term, const Term& other) {
  Term rest{term.coefficient};
  std::ranges::set_difference(term.factors, other.factors, std::back_inserter(rest.factors), {},
                              &Factor::id, &Factor::id);
  return rest;
}

std::vector<Term> without_factors_of(const Formula& formula, const Term& other) {
  std::vector<Term> terms;
  terms.reserve(formula.terms.size());
  for (const Term& term : formula.terms) terms.push_back(without_factors_of(term, other));
  return terms;
}

template <class Results, class Make>
const Formula& remembered(Results& results, const Formula& a, const Formula& b, Make make) {
  const Formula*& result = results[{&a, &b}];
  if (result == nullptr) result = &make();
  return *result;
}

}  // namespace

bool Algebra::TermsOrder::operator()(const std::vector<Term>& a, const std::vector<Term>& b) const {
  return std::ranges::lexicographical_compare(a, b, [](const Term& one, const Term& other) {
    return one.factors == other.factors ? one.coefficient < other.coefficient
                                        : comes_before(one, other);
  });
}

const Formula& Algebra::add_dimension(std::string name, Interval range) {
  box_.push_back(range);
  factor_ranges_.push_back(range);
  factors_.push_back({static_cast<std::uint32_t>(factors_.size()), std::move(name)});
  return formula_of({{1, {&factors_.back()}}});
}

const Formula& Algebra::constant(std::int64_t value) {
  const Formula*& known = constants_[value];
  if (known == nullptr) known = &formula_of({{value}});
  return *known;
}

const Formula& Algebra::sum(const Formula& a, const Formula& b) {
  return remembered(sums_, a, b, [&]() -> const Formula& {
    std::vector<Term> terms = a.terms;
    terms.insert(terms.end(), b.terms.begin(), b.terms.end());
    return formula_of(std::move(terms));
  });
}

const Formula& Algebra::difference(const Formula& a, const Formula& b) {
  return remembered(differences_, a, b,
                    [&]() -> const Formula& { return sum(a, product(b, constant(-1))); });
}

const Formula& Algebra::product(const Formula& a, const Formula& b) {
  return remembered(products_, a, b, [&]() -> const Formula& {
    std::vector<Term> terms;
    for (const Term& left : a.terms) {
      for (const Term& right : b.terms) {
        terms.push_back({checked_product(left.coefficient, right.coefficient)});
        std::ranges::merge(left.factors, right.factors, std::back_inserter(terms.back().factors),
                           {}, &Factor::id, &Factor::id);
      }
    }
    return formula_of(std::move(terms));
  });
}

const Formula& Algebra::quotient(const Formula& dividend, const Formula& divisor) {
  return remembered(quotients_, dividend, divisor, [&]() -> const Formula& {
    const Term& first = divisor.terms.front();
    const auto cancels = [&](const Term& term) { return has_factors_of(term, first); };
    if (divisor.terms.size() == 1 && first.coefficient > 0 &&
        std::ranges::all_of(dividend.terms, cancels)) {
      return quotient_by_number(formula_of(without_factors_of(dividend, first)), first.coefficient);
    }
    const Formula* exact = exact_quotient(dividend, divisor);
    return exact != nullptr ? *exact : quotient_factor(dividend, divisor);
  });
}

/// Takes the whole multiples out, and cancels what is common to the rest.
const Formula& Algebra::quotient_by_number(const Formula& dividend, std::int64_t divisor) {
  std::vector<Term> whole{{floor_quotient(dividend.constant_term(), divisor)}};
  std::vector<Term> rest;
  std::int64_t common = divisor;
  for (const Term& term : dividend.terms) {
    if (term.factors.empty()) continue;
    if (term.coefficient % divisor == 0) {
      whole.push_back({term.coefficient / divisor, term.factors});
    } else {
      rest.push_back(term);
      common = std::gcd(common, term.coefficient % divisor);
    }
  }
  if (rest.empty()) return formula_of(whole);

  for (Term& term : rest) term.coefficient /= common;
  const std::int64_t remainder = dividend.constant_term() % divisor;
  const Formula& shift = constant((remainder < 0 ? remainder + divisor : remainder) / common);
  const Formula& by = constant(divisor / common);

  // (a//b + shift)//by is (a + shift*b)//(by*b), so a chain of strides stays one quotient.
  const Factor* inner = formula_of(rest).only_factor();
  if (inner != nullptr && inner->divisor != nullptr && inner->divisor->is_constant()) {
    const Formula& joined = sum(*inner->dividend, product(shift, *inner->divisor));
    return sum(formula_of(whole), quotient(joined, product(by, *inner->divisor)));
  }
  return sum(formula_of(whole), quotient_factor(sum(formula_of(rest), shift), by));
}

/// Long division. Null if something remains.
const Formula* Algebra::exact_quotient(const Formula& dividend, const Formula& divisor) {
  const Term& first = divisor.terms.front();
  std::vector<Term> steps;
  for (const Formula* rest = &dividend; !rest->terms.empty();) {
    const Term& leading = rest->terms.front();
    if (!has_factors_of(leading, first) || leading.coefficient % first.coefficient != 0) {
      return nullptr;
    }
    steps.push_back(without_factors_of(leading, first));
    steps.back().coefficient /= first.coefficient;
    rest = &difference(*rest, product(formula_of({steps.back()}), divisor));
  }
  return &formula_of(std::move(steps));
}

const Formula& Algebra::quotient_factor(const Formula& dividend, const Formula& divisor) {
  return remembered(quotient_factors_, dividend, divisor, [&]() -> const Formula& {
    Factor factor{static_cast<std::uint32_t>(factors_.size()), "", &dividend, &divisor};
    const Interval range = range_in({.terms = {{1, {&factor}}}}, box_);
    if (range.least == range.most) return constant(range.least);
    factor_ranges_.push_back(range);
    return formula_of({{1, {&factors_.emplace_back(std::move(factor))}}});
  });
}

Scaled Algebra::scaled(const Formula& formula) {
  std::vector<Term> terms = formula.terms;
  std::erase_if(terms, [](const Term& term) { return term.factors.empty(); });
  std::int64_t scale = 0;
  for (const Term& term : terms) scale = std::gcd(scale, term.coefficient);
  if (terms.front().coefficient < 0) scale = -scale;
  for (Term& term : terms) term.coefficient /= scale;
  return {&formula_of(std::move(terms)), scale, formula.constant_term()};
}

/// They change no sign, and "batch*seq - seq" is much harder to search than "batch - 1".
const Formula& Algebra::without_positive_factors(const Formula& formula) {
  for (const Factor* factor : formula.terms.back().factors) {
    const Term common{1, {factor}};
    const auto has_it = [&](const Term& term) { return has_factors_of(term, common); };
    if (factor_ranges_[factor->id].least <= 0 || !std::ranges::all_of(formula.terms, has_it)) {
      continue;
    }
    const Formula& rest = formula_of(without_factors_of(formula, common));
    return rest.is_constant() ? formula : without_positive_factors(rest);
  }
  return formula;  // NOLINT(*-const-ref-from-parameter): the algebra owns every formula
}

Constraint Algebra::not_negative(const Formula& formula) {
  const auto [core, scale, shift] = scaled(without_positive_factors(formula));
  const std::int64_t slack = floor_quotient(shift, std::abs(scale));
  const Factor* factor = core->only_factor();
  if (factor == nullptr || factor->divisor == nullptr || !factor->divisor->is_constant()) {
    return {core,
            scale > 0 ? Interval{checked_product(slack, -1), highest} : Interval{lowest, slack}};
  }
  // a//b is at least -slack where a + slack*b is not negative, and at most slack below (slack +
  // 1)*b.
  const Formula& margin = product(constant(slack), *factor->divisor);
  if (scale > 0) return not_negative(sum(*factor->dividend, margin));
  const Formula& last = sum(margin, constant(factor->divisor->constant_term() - 1));
  return not_negative(difference(last, *factor->dividend));
}

const Formula& Algebra::formula_of(std::vector<Term> terms) {
  terms = collected(std::move(terms));
  if (const auto known = formulas_.find(terms); known != formulas_.end()) return known->second;
  return formulas_.emplace(terms, measured(terms)).first->second;
}

Formula Algebra::measured(std::vector<Term> terms) const {
  Formula formula{.terms = std::move(terms)};
  for (const Term& term : formula.terms) {
    // Negating a coefficient must be safe.
    if (term.coefficient == lowest && !term.factors.empty()) give_up_on_overflow();
    Interval product{term.coefficient, term.coefficient};
    for (const Factor* factor : term.factors) {
      product = checked_product(product, factor_ranges_[factor->id]);
      const bool is_dimension = factor->dividend == nullptr;
      formula.dims |=
          is_dimension ? DimSet{1} << factor->id : factor->dividend->dims | factor->divisor->dims;
      formula.length += is_dimension ? 1 : 1 + factor->dividend->length + factor->divisor->length;
    }
    formula.range = {checked_sum(formula.range.least, product.least),
                     checked_sum(formula.range.most, product.most)};
  }
  if (formula.length > longest_formula) {
    throw Unprovable{"the formula for a size passes the limit of 1,000 factors"};
  }
  return formula;
}

}  // namespace memplan::symbolic
