// Choosing what runs before the pivot is a minimum cut, with those tasks on the source's side.
// Each store is a node, fed by its writer through an arc as wide as its bytes. Unlimited arcs lead
// on to its other users, so the narrow arc is cut exactly when the store is live at the pivot.

#include "schedule/min_peak/lightest_cut.hpp"

#include <algorithm>
#include <numeric>

#include "base/flow_network.hpp"

namespace memplan::ordering {
namespace {

/// The nodes are the tasks, the stores and the sink. The pivot is the source.
FlowNetwork make_network(const Workload& workload, std::uint32_t pivot, std::uint32_t sink) {
  const auto task_count = static_cast<std::uint32_t>(workload.tasks.size());
  FlowNetwork network(sink + 1);

  // What the pivot uses is live anyway, but a host that dies there saves its size.
  std::vector<bool> matters(workload.stores.size(), true);
  for (const std::uint32_t store : workload.tasks[pivot].stores) matters[store] = false;
  for (const Reuse& reuse : workload.tasks[pivot].reuses) matters[reuse.host] = true;

  std::vector<bool> is_fed(workload.stores.size());
  for (std::uint32_t task = 0; task < task_count; ++task) {
    for (const std::uint32_t next : workload.tasks[task].successors) {
      network.add_arc(next, task == pivot ? sink : task, FlowNetwork::unlimited);
    }
    for (const std::uint32_t id : workload.tasks[task].stores) {
      if (!matters[id]) continue;
      const Store& store = workload.stores[id];
      const std::uint32_t node = task_count + id;
      network.add_arc(node, task, FlowNetwork::unlimited);
      if (is_fed[id]) continue;
      is_fed[id] = true;
      network.add_arc(store.is_live_before ? pivot : task, node, store.bytes);
      if (store.is_live_after) network.add_arc(node, sink, FlowNetwork::unlimited);
    }
  }
  return network;
}

}  // namespace

std::optional<Order> lightest_cut(const Workload& workload, std::uint32_t pivot,
                                  WorkBudget& budget) {
  Order order(workload.tasks.size());
  std::iota(order.begin(), order.end(), 0);
  const auto sink = static_cast<std::uint32_t>(workload.tasks.size() + workload.stores.size());
  const std::optional<std::vector<bool>> is_before =
      make_network(workload, pivot, sink)
          .min_cut(pivot, sink, {order.begin(), order.begin() + pivot}, budget);
  if (!is_before) return std::nullopt;

  const auto rest = std::ranges::stable_partition(
      order, [&](std::uint32_t task) { return task != pivot && (*is_before)[task]; });
  const auto place = std::ranges::find(rest, pivot);
  std::rotate(rest.begin(), place, place + 1);
  return order;
}

}  // namespace memplan::ordering
