#include "symbolic/exploration.hpp"

#include <fmt/core.h>

#include "symbolic/line_fit.hpp"

namespace memplan::symbolic {

Exploration::Exploration(const DimRanges& ranges) : region_(Box()) {
  for (const auto& [name, range] : ranges) {
    const Interval side{static_cast<std::int64_t>(range.least),
                        static_cast<std::int64_t>(range.most)};
    dimensions_.emplace(name, &algebra_.add_dimension(name, side));
  }
}

void Exploration::for_each_region(const std::function<void(const SymDims&)>& run) {
  constexpr std::size_t most_regions = 2048;
  pending_.assign(1, Region(algebra_.box()));
  for (std::size_t count = 1; !pending_.empty(); ++count) {
    region_ = std::move(pending_.back());
    pending_.pop_back();
    if (count > most_regions) {
      throw Unprovable{fmt::format(
          "the shapes follow other rules in each of more than {} parts of the ranges, by {}",
          most_regions, symbolic::text_of(*region_.constraints().back().formula))};
    }
    functions_.clear();
    tabulated_.clear();
    of_known_sign_.clear();
    never_zero_.clear();

    SymDims dims;
    for (const auto& [name, formula] : dimensions_) dims.emplace(name, value_of(*formula));
    try {
      run(dims);
    } catch (const Restart&) {
      pending_.push_back(region_);
    }
  }
}

Interval Exploration::span_in(const Region& region, const Formula& formula) {
  if (formula.is_constant()) return formula.range;
  return {-region.greatest(algebra_.product(formula, algebra_.constant(-1))),
          region.greatest(formula)};
}

std::int64_t Exploration::hint_of(const Formula& formula) const {
  return range_in(formula, region_.point()).most;
}

SymInt Exploration::value_of(const Formula& formula) { return value_of(formula, hint_of(formula)); }

SymInt Exploration::value_of(const Formula& formula, std::int64_t hint) {
  if (formula.range.least == formula.range.most) return hint;
  return {hint, &plain_.try_emplace(&formula, this, &formula).first->second};
}

const Formula& Exploration::formula_of(SymInt value) {
  if (value.is_constant()) return algebra_.constant(value.hint());
  const Dependence& dependence = *value.dependence();
  if (!dependence.function) return *dependence.formula;
  const Formula*& known = tabulated_[&dependence];
  if (known == nullptr) known = &tabulate(dependence);
  return *known;
}

const std::string& Exploration::text_of(const Formula& formula) {
  std::string& text = texts_[&formula];
  if (text.empty()) {
    text = symbolic::text_of(formula);
    by_text_[text] = &formula;
  }
  return text;
}

const Formula& Exploration::formula_written(const std::string& text) const {
  return *by_text_.at(text);
}

const Dependence& Exploration::add_function(const Formula& argument,
                                            std::function<std::int64_t(std::int64_t)> function) {
  return functions_.emplace_back(this, &argument, std::move(function));
}

/// Halves the argument's interval until the function is a rounded line there, as it is at a point.
const Formula& Exploration::tabulate(const Dependence& dependence) {
  const Formula& argument = *dependence.formula;
  for (;;) {
    const Interval span = span_in(region_, argument);
    if (const std::optional<RoundedLine> line = fit_line(dependence.function, span)) {
      const Formula& scaled = algebra_.product(argument, algebra_.constant(line->slope));
      return algebra_.quotient(algebra_.sum(scaled, algebra_.constant(line->intercept)),
                               algebra_.constant(line->divisor));
    }
    keep_order(algebra_.constant(span.least + ((span.most - span.least) / 2)), argument);
  }
}

void Exploration::keep_order(const Formula& a, const Formula& b) {
  if (a.range.most < b.range.least || a.range.least >= b.range.most) return;
  const Formula& lead = algebra_.difference(a, b);
  if (lead.is_constant() || !of_known_sign_.insert(&lead).second) return;

  const Constraint not_less = algebra_.not_negative(lead);
  const Constraint here = hint_of(lead) >= 0 ? not_less : opposite(not_less);
  if (std::optional<Region> elsewhere = region_.where({opposite(here)})) {
    pending_.push_back(*std::move(elsewhere));
    region_.narrow(here);
  }
}

void Exploration::keep_equality(const Formula& a, const Formula& b) {
  if (a.range.within(b.range).is_empty()) return;
  const Formula& lead = algebra_.difference(a, b);
  if (lead.is_constant() || never_zero_.contains(&lead)) return;

  const std::int64_t hint = hint_of(lead);
  if (hint != 0) {
    never_zero_.insert(&lead);
    const Formula& lag = algebra_.difference(b, a);
    if (!region_.where({algebra_.not_negative(lead), algebra_.not_negative(lag)})) return;
  }
  if (hint <= 0) keep_order(a, b);
  if (hint >= 0) keep_order(b, a);
}

void Exploration::demand(const Formula& cause) {
  demanded_.insert(&cause);
  throw Restart();
}

}  // namespace memplan::symbolic
