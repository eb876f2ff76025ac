#include "import/shapes/unknowns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "symbolic/exploration.hpp"
#include "symbolic/expression.hpp"

namespace memplan::shapes {

Expression Expression::of(SymInt number) {
  if (number.is_constant()) return {.constant = number.hint()};
  const symbolic::Dependence& source = *number.dependence();
  return {.text = source.exploration->text_of(*source.formula), .function = source.function};
}

SymInt Expression::at(const SymDims& dims) const {
  if (text.empty()) return constant;
  const std::optional<SymInt> value = symbolic::evaluate(text, dims);
  if (!value) throw Error("an extent is divided by a number that is not positive");
  return function ? map(*value, function) : *value;
}

bool are_identical(const Expression& a, const Expression& b) {
  return a.text == b.text && a.constant == b.constant && !a.function && !b.function;
}

std::vector<Expression> extents_of(const Value& value) {
  if (value.formulas) return value.formulas->extents;
  std::vector<Expression> extents;
  for (const SymInt extent : value.shape.value_or(Shape())) {
    extents.push_back(Expression::of(extent));
  }
  return extents;
}

bool have_identical_extents(const Value& a, const Value& b) {
  return a.formulas && b.formulas &&
         std::ranges::equal(a.formulas->extents, b.formulas->extents, are_identical);
}

const std::string& UnknownNames::name_for(const std::string& meaning) {
  std::string& name = names_[meaning];
  if (name.empty()) name = fmt::format("?{}", names_.size());
  while (dims_.contains(name)) name += '?';
  return name;
}

Expression UnknownNames::unknown(const std::string& meaning, DimRange range) {
  const std::string& name = name_for(meaning);
  return {.text = name, .unknowns = {{name, range}}};
}

Expression UnknownNames::fresh_unknown(DimRange range) {
  return unknown(fmt::format("number {}", names_.size()), range);
}

}  // namespace memplan::shapes
