#pragma once

#include <optional>

#include "base/work_budget.hpp"
#include "schedule/min_peak/workload.hpp"

namespace memplan::ordering {

/// Moves tasks across `pivot`, however far, so that the least is live while it runs. Each side
/// keeps its order. The tasks must be numbered in a runnable order. No result if the budget ends.
[[nodiscard]] std::optional<Order> lightest_cut(const Workload& workload, std::uint32_t pivot,
                                                WorkBudget& budget);

}  // namespace memplan::ordering
