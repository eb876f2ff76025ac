#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "import/shapes/value.hpp"
#include "memplan/ranges.hpp"

// An unknown is a number that only a run can tell, such as how many elements `NonZero` finds. It
// has a name and a range, as a dimension does.
namespace memplan::shapes {

/// An integer in terms of unknowns and dimensions. Unlike a `SymInt`, it belongs to no exploration.
struct Expression {
  /// Empty for a constant.
  std::string text;
  std::int64_t constant = 0;
  /// Those in the text.
  DimRanges unknowns = {};
  /// If there is one, the integer is this function of the text's value.
  std::function<std::int64_t(std::int64_t)> function = {};

  [[nodiscard]] static Expression of(SymInt number);
  /// Throws `Error` where it has no value.
  [[nodiscard]] SymInt at(const SymDims& dims) const;
};

/// Whether the two are equal in every run.
[[nodiscard]] bool are_identical(const Expression& a, const Expression& b);

struct DataFormulas {
  std::vector<Expression> extents;
  /// Empty unless some element follows from an unknown, and all of them have an expression.
  std::vector<Expression> cells = {};
};

/// Of a value that has a shape and, if that is a bound, formulas.
[[nodiscard]] std::vector<Expression> extents_of(const Value& value);

/// Whether two bounded values are proved to have one shape in every run.
[[nodiscard]] bool have_identical_extents(const Value& a, const Value& b);

/// Names the unknowns of one model, apart from its dimensions.
class UnknownNames {
 public:
  explicit UnknownNames(const SymDims& dims) : dims_(dims) {}

  /// Equal meanings give one name, which is how two sizes come to be proved equal.
  [[nodiscard]] const std::string& name_for(const std::string& meaning);
  [[nodiscard]] Expression unknown(const std::string& meaning, DimRange range);
  /// One that nothing else equals.
  [[nodiscard]] Expression fresh_unknown(DimRange range);

 private:
  const SymDims& dims_;
  std::map<std::string, std::string> names_;
};

}  // namespace memplan::shapes
