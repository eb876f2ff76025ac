#pragma once

#include <string>

#include "memplan/model.hpp"

namespace memplan {

struct Fitted {
  /// The files at the value that was found or, if none fits, at the least.
  Input input;
  /// If it has a plan, its `fitted_dim` has the value.
  Outcome outcome;
};

/// Plans the files at the largest value of a dimension that fits `options.capacity`. If they give
/// the dimension a value, no larger one is tried. If they give it a range, it lowers the top of
/// that range instead. The value fits and the next does not, or is invalid. It is found by
/// bisection, which takes the need to grow with the dimension.
[[nodiscard]] MEMPLAN_API Fitted fit_dim(const InputFiles& files, const std::string& name,
                                         const PlanOptions& options);

}  // namespace memplan
