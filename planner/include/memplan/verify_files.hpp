#pragma once

#include <variant>
#include <vector>

#include "memplan/model.hpp"

namespace memplan {

/// Stands for the plan that a TFLite model carries in itself.
struct EmbeddedPlan {};

struct Verdict {
  /// The input and the plan that were checked, as they were loaded.
  Input input;
  Plan plan;
  /// Empty if the plan is safe.
  std::vector<Violation> violations;
};

/// Like `verify`, but it can read the input and the plan from files. A plan's file is JSON or, for
/// a table, a CSV of `id` and `offset`. Load options that are left out take the plan's values.
[[nodiscard]] MEMPLAN_API Verdict verify_files(
    const std::variant<Input, InputFiles>& input,
    const std::variant<Plan, InputFile, EmbeddedPlan>& plan, const VerifyOptions& options = {});

}  // namespace memplan
