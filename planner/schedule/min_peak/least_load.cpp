// Every order has to run each operator, so the least that can be live at any one operator is a
// bound, and a minimum cut finds that. A small graph is also searched exactly.

#include "schedule/min_peak/least_load.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "schedule/min_peak/exact_search.hpp"
#include "schedule/min_peak/lightest_cut.hpp"
#include "schedule/min_peak/progress.hpp"

namespace memplan {
namespace {

using namespace ordering;

constexpr std::uint64_t least_work = 1'000'000;
constexpr std::uint64_t bound_work_per_size = 200;

bool has_one_order(const Workload& workload) {
  for (std::uint32_t task = 1; task < workload.tasks.size(); ++task) {
    if (!std::ranges::binary_search(workload.tasks[task - 1].successors, task)) return false;
  }
  return true;
}

/// What is live as a run starts or as it ends, whichever is more.
std::int64_t load_at_ends(const Workload& workload) {
  std::int64_t before = 0;
  std::int64_t after = 0;
  for (const Store& store : workload.stores) {
    if (store.is_live_before) before += store.bytes;
    if (store.is_live_after) after += store.bytes;
  }
  return std::max(before, after);
}

/// What lives through the run unused, which a task's load leaves out.
std::int64_t idle_load(const Workload& workload) {
  std::vector<bool> is_used(workload.stores.size());
  for (const Task& task : workload.tasks) {
    for (const std::uint32_t store : task.stores) is_used[store] = true;
  }
  std::int64_t load = 0;
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    if (!is_used[i] && workload.stores[i].is_live_after) load += workload.stores[i].bytes;
  }
  return load;
}

/// 0 if the budget ends.
std::int64_t load_after_cut(const Workload& workload, std::uint32_t pivot, WorkBudget& budget) {
  budget.spend(size_of(workload));
  const std::optional<Order> order = lightest_cut(workload, pivot, budget);
  return order ? loads_of(workload, *order)[positions_in(*order)[pivot]] : 0;
}

/// A cut is exact only for one host that is as large as its guest, so each is tried alone, with
/// its other bytes set aside. The workload ends as it began.
std::int64_t least_load_at(Workload& workload, std::uint32_t pivot, WorkBudget& budget) {
  const std::vector<Reuse> reuses = workload.tasks[pivot].reuses;
  if (reuses.empty()) return load_after_cut(workload, pivot, budget);
  std::vector<std::int64_t> loads;
  for (const Reuse& reuse : reuses) {
    workload.tasks[pivot].reuses = {reuse};
    std::int64_t& host_bytes = workload.stores[reuse.host].bytes;
    const std::int64_t set_aside = host_bytes - workload.stores[reuse.guest].bytes;
    host_bytes -= set_aside;
    loads.push_back(set_aside + load_after_cut(workload, pivot, budget));
    host_bytes += set_aside;
  }
  workload.tasks[pivot].reuses = reuses;
  return std::ranges::min(loads);
}

/// Tries the tasks with the highest loads in their own order, as only those can raise the bound.
std::int64_t bound_by_cuts(Workload& workload, const std::vector<std::int64_t>& loads,
                           WorkBudget budget) {
  Order pivots(loads.size());
  std::iota(pivots.begin(), pivots.end(), 0);
  std::ranges::stable_sort(pivots, std::greater<>(), [&](std::uint32_t at) { return loads[at]; });
  std::int64_t bound = 0;
  for (const std::uint32_t pivot : pivots) {
    if (loads[pivot] <= bound || budget.is_spent()) break;
    bound = std::max(bound, least_load_at(workload, pivot, budget));
  }
  return bound;
}

/// Lowers `peak`, which some order has, until no order is below it. 0 if the budget ends.
std::int64_t bound_by_search(const Workload& workload, std::int64_t peak, WorkBudget budget) {
  while (const std::optional<Order> better = order_below(workload, peak, budget)) {
    peak = peak_of(workload, *better).load;
  }
  return budget.is_spent() ? 0 : peak;
}

}  // namespace

std::optional<Bytes> least_load_of_any_order(const Graph& graph, const Order& order,
                                             const Assumptions& options, double effort,
                                             const std::function<bool()>& may_go_on) {
  Workload workload = make_optimistic_workload(graph, order, options);
  if (has_one_order(workload)) return std::nullopt;

  Order as_numbered(order.size());
  std::iota(as_numbered.begin(), as_numbered.end(), 0);
  const std::vector<std::int64_t> loads = loads_of(workload, as_numbered);
  const std::int64_t peak = std::ranges::max(loads);
  // Even a plan that is not searched for deserves a bound.
  const WorkBudget budget(
      scaled_work(least_work + (bound_work_per_size * size_of(workload)), std::max(effort, 1.0)),
      may_go_on);

  std::int64_t bound = bound_by_cuts(workload, loads, budget);
  if (bound < peak && order.size() <= most_searched_tasks) {
    bound = std::max(bound, bound_by_search(workload, peak, budget));
  }
  return static_cast<Bytes>(std::max(bound + idle_load(workload), load_at_ends(workload)));
}

}  // namespace memplan
