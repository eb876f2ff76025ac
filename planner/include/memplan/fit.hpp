#pragma once

#include <string>

#include "memplan/model.hpp"

namespace memplan {

struct Fitted {
  /// The files, read at the value that was found. If none fits, they are read at the least value.
  Input input;
  /// If there is a plan, `outcome.fitted_dim` has the value that was found.
  Outcome outcome;
};

/// Plans the files at the largest value of a dimension that fits `options.capacity`. If `files`
/// gives the dimension a value, no larger one is tried. If it gives a range, the top of that range
/// is lowered to fit. The value that is found fits, and the next one is too large or invalid. The
/// search is a bisection, so it assumes that the arena grows with the dimension.
[[nodiscard]] MEMPLAN_API Fitted fit_dim(const InputFiles& files, const std::string& name,
                                         const PlanOptions& options);

}  // namespace memplan
