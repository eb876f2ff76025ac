#pragma once

#include <string>

#include "memplan/planner.hpp"
#include "model/misfit.hpp"

namespace memplan {

/// Why an outcome has no plan within the options' capacity, what would help, and what is live at
/// the peak. It is a draft.
[[nodiscard]] std::string no_fit_text(const Input& input, const Outcome& outcome,
                                      const PlanOptions& options, const Misfit& misfit);

}  // namespace memplan
