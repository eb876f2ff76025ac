#pragma once

#include <string>

#include "memplan/planner.hpp"

namespace memplan {

// The first three describe an outcome that has a plan. `bound_in_place` is the lower bound with
// in-place operators, where they are left unused by default.

/// One screen for a person, as a draft.
[[nodiscard]] std::string summary_text(const Input& input, const Outcome& outcome,
                                       std::optional<Bytes> bound_in_place);
[[nodiscard]] std::string summary_json(const Input& input, const Outcome& outcome,
                                       std::optional<Bytes> bound_in_place);
/// A header and one row.
[[nodiscard]] std::string summary_csv(const Outcome& outcome);

/// "12.50%" or "under 0.01%".
[[nodiscard]] std::string percent_of(Bytes part, Bytes whole);

}  // namespace memplan
