#pragma once

#include <limits>
#include <span>
#include <string_view>

#include "import/shapes/call.hpp"

namespace memplan::shapes {

struct Rule {
  std::string_view type;
  /// Sets the type and shape of every output.
  void (*infer)(Call& call);
  /// Sets the cells of its only output, or leaves them. It runs after `infer`, and only if every
  /// input has cells and the output is small.
  void (*evaluate)(Call& call) = nullptr;
  /// The evaluator reads the cells of only this many leading inputs.
  std::size_t inputs_evaluated = std::numeric_limits<std::size_t>::max();
};

/// The rules of one file in `rules/`.
using Family = std::span<const Rule>;

/// The default domain is "". Null for an unknown operator.
[[nodiscard]] const Rule* find_rule(std::string_view domain, std::string_view type);

/// Sets every output: to its shape, as dynamic, or to the fault of an input that it needed. Throws
/// `Error` if the call is not valid. A call that reads a bound needs a `BoundProver` instead.
void apply_rule(const Rule& rule, Call& call);

}  // namespace memplan::shapes
