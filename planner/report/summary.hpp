#pragma once

#include <string>

#include "memplan/planner.hpp"

namespace memplan {

// The first three describe an outcome that has a plan.

/// One screen for a person.
[[nodiscard]] std::string summary_text(const Outcome& outcome);
[[nodiscard]] std::string summary_json(const Outcome& outcome);
/// A header and one row.
[[nodiscard]] std::string summary_csv(const Outcome& outcome);

/// Why an outcome has no plan within `capacity`, and what is live at its peak.
[[nodiscard]] std::string explain_no_fit(const Outcome& outcome, Bytes capacity);

}  // namespace memplan
