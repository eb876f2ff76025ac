#pragma once

#include "schedule/min_peak/workload.hpp"
#include "schedule/work_budget.hpp"

namespace memplan::ordering {

/// Reorders ever wider regions around the highest load until it falls, and repeats. Ends when
/// even the whole order offers nothing, or the budget is spent. The order is not empty.
[[nodiscard]] Order improve(const Workload& workload, Order order, WorkBudget budget);

}  // namespace memplan::ordering
