#include "import/ranges/partition.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "memplan/text.hpp"

namespace memplan {
namespace {

using symbolic::Constraint;
using symbolic::Formula;
using symbolic::Region;

/// Such a formula may have no value outside its own region.
bool divides_by_a_dimension(const Formula& formula) {
  return std::ranges::any_of(formula.terms, [](const symbolic::Term& term) {
    return std::ranges::any_of(term.factors, [](const symbolic::Factor* factor) {
      return factor->divisor != nullptr &&
             (!factor->divisor->is_constant() || divides_by_a_dimension(*factor->dividend));
    });
  });
}

bool has_constraint(const Region& region, const Constraint& wanted) {
  return std::ranges::any_of(region.constraints(), [&](const Constraint& own) {
    return own.formula == wanted.formula && wanted.interval.contains(own.interval);
  });
}

}  // namespace

void Partition::add(const Region& region, std::string point) {
  regions_.push_back(region);
  points_.push_back(std::move(point));
}

const Formula& Partition::formula_of(const std::string& expression) {
  return exploration_.formula_written(expression);
}

const Formula& Partition::formula_of(Bytes bytes) {
  return exploration_.algebra().constant(static_cast<std::int64_t>(bytes));
}

const Partition::Size& Partition::size_of(const Piecewise& pieces) {
  if (const auto known = sizes_.find(pieces); known != sizes_.end()) return known->second;
  Size size{.expression = expression_for(pieces)};
  for (std::size_t region = 0; region < pieces.size(); ++region) {
    size.greatest = std::max(size.greatest, static_cast<Bytes>(greatest(*pieces[region], region)));
  }
  if (size.expression == std::to_string(size.greatest)) size.expression.clear();
  return sizes_.emplace(pieces, std::move(size)).first->second;
}

/// Most sizes are multiples of a few cores, so few are searched.
std::int64_t Partition::greatest(const Formula& formula, std::size_t region) {
  if (formula.is_constant()) return formula.constant_term();
  symbolic::Algebra& algebra = exploration_.algebra();
  const auto [core, scale, shift] = algebra.scaled(formula);
  const Formula& rising = scale > 0 ? *core : algebra.product(*core, algebra.constant(-1));
  const auto [known, is_new] = maxima_.try_emplace({&rising, region});
  if (is_new) known->second = regions_[region].greatest(rising);
  return (known->second * std::abs(scale)) + shift;
}

bool Partition::agree(const Formula& a, const Formula& b, std::size_t region) {
  if (&a == &b) return true;
  const symbolic::Box& point = regions_[region].point();
  if (divides_by_a_dimension(a) || range_in(a, point).most != range_in(b, point).most) return false;
  symbolic::Algebra& algebra = exploration_.algebra();
  return greatest(algebra.difference(a, b), region) == 0 &&
         greatest(algebra.difference(b, a), region) == 0;
}

const Formula* Partition::common_formula(const Piecewise& pieces) {
  const auto holds_everywhere = [&](const Formula* candidate) {
    for (std::size_t region = 0; region < pieces.size(); ++region) {
      if (!agree(*candidate, *pieces[region], region)) return false;
    }
    return true;
  };
  const auto found = std::ranges::find_if(pieces, holds_everywhere);
  return found == pieces.end() ? nullptr : *found;
}

symbolic::Interval Partition::span_of(const Piecewise& pieces) {
  symbolic::Interval whole = exploration_.span_in(regions_.front(), *pieces.front());
  for (std::size_t region = 1; region < pieces.size(); ++region) {
    const auto [least, most] = exploration_.span_in(regions_[region], *pieces[region]);
    whole = {std::min(whole.least, least), std::max(whole.most, most)};
  }
  return whole;
}

/// The longest formula is the most general: "past + seq" holds where `past` is 0 too.
std::string Partition::expression_for(const Piecewise& pieces) {
  while (conditions_.size() < regions_.size()) {
    std::vector<std::string> ends;
    for (const Constraint& end : own_ends(regions_[conditions_.size()]))
      ends.push_back(text_of(end));
    conditions_.push_back(join(ends, " and "));
  }
  const Formula& usual = *std::ranges::max(pieces, {}, &Formula::length);
  std::string expression;
  for (std::size_t region = 0; region < pieces.size(); ++region) {
    if (agree(usual, *pieces[region], region)) continue;
    expression += fmt::format("{} if {} else ", text_of(*pieces[region]), conditions_[region]);
  }
  return expression + text_of(usual);
}

std::vector<Constraint> Partition::own_ends(const Region& region) const {
  std::vector<Constraint> ends;
  for (const Constraint& constraint : region.constraints()) {
    for (const Constraint& end : ends_of(constraint)) {
      const auto has_it = [&](const Region& other) { return has_constraint(other, end); };
      if (!std::ranges::all_of(regions_, has_it)) ends.push_back(end);
    }
  }
  return ends;
}

std::string point_text(const SymDims& dims) {
  std::vector<std::string> values;
  for (const auto& [name, value] : dims) {
    values.push_back(fmt::format("{}={}", printable(name), value.hint()));
  }
  return join(values, " ");
}

}  // namespace memplan
