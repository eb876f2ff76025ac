#pragma once

#include <optional>
#include <vector>

#include "base/work_budget.hpp"
#include "schedule/min_peak/workload.hpp"

namespace memplan::ordering {

/// Both searches recurse once for each task.
inline constexpr std::size_t most_searched_tasks = 256;

/// An order whose every load is below `limit`, preferring tasks with low numbers. If there is no
/// result and some budget is left, there is no such order.
[[nodiscard]] std::optional<Order> order_below(const Workload& workload, std::int64_t limit,
                                               WorkBudget& budget);

/// Every runnable order, or none if there are more than `most`.
[[nodiscard]] std::vector<Order> all_orders(const Workload& workload, std::uint64_t most);

}  // namespace memplan::ordering
