#pragma once

#include "base/work_budget.hpp"
#include "schedule/min_peak/workload.hpp"

namespace memplan::ordering {

/// Reorders ever wider regions around the highest load until it falls, and repeats. Ends when
/// even the whole order offers nothing, or the budget is spent. The order is not empty.
[[nodiscard]] Order improve(const Workload& workload, Order order, WorkBudget budget);

}  // namespace memplan::ordering
