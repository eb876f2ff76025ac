#include "analysis/min_peak/workload.hpp"

#include <algorithm>
#include <utility>

#include "analysis/dependencies.hpp"
#include "analysis/storage.hpp"

namespace memplan::ordering {
namespace {

void remove_repeats(std::vector<std::uint32_t>& ids) {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

class WorkloadBuilder {
 public:
  WorkloadBuilder(const Graph& graph, const AnalysisOptions& options)
      : graph_(graph), options_(options), storages_(graph), store_of_(graph.tensors().size()) {}

  Workload build() {
    add_stores();
    for (const Operator& op : graph_.operators()) add_task(op);
    for (const Dependency& edge : find_dependencies(graph_, storages_)) {
      workload_.tasks[edge.before].successors.push_back(edge.after);
    }
    for (Task& task : workload_.tasks) remove_repeats(task.successors);
    return std::move(workload_);
  }

 private:
  [[nodiscard]] std::int64_t rounded(Bytes bytes) const {
    return static_cast<std::int64_t>(align_up(bytes, options_.alignment));
  }

  [[nodiscard]] std::uint32_t store_of(TensorId id) const {
    return store_of_[index_of(storages_.storage(id))];
  }

  void add_stores() {
    for (std::size_t i = 0; i < store_of_.size(); ++i) {
      const Tensor& tensor = graph_.tensors()[i];
      if (tensor.view_of) continue;
      const bool is_state = tensor.kind == TensorKind::state;
      const Bytes bytes = tensor.kind == TensorKind::external ? 0 : tensor.bytes;
      store_of_[i] = static_cast<std::uint32_t>(workload_.stores.size());
      workload_.stores.push_back({rounded(bytes), is_state, is_state});
    }
    for (const TensorId id : graph_.inputs()) {
      Store& store = workload_.stores[store_of(id)];
      store.is_live_before = true;
      if (options_.input_policy == InputPolicy::keep) store.is_live_after = true;
    }
    for (const TensorId id : graph_.outputs()) workload_.stores[store_of(id)].is_live_after = true;
  }

  void add_task(const Operator& op) {
    Task task{.workspace = rounded(op.workspace)};
    for (const auto* used : {&op.inputs, &op.updates, &op.outputs}) {
      for (const TensorId id : *used) {
        if (workload_.stores[store_of(id)].bytes > 0) task.stores.push_back(store_of(id));
      }
    }
    remove_repeats(task.stores);

    const std::size_t count = options_.aliasing == Aliasing::all ? op.in_place.size() : 0;
    for (const InPlace& pair : std::span(op.in_place).first(std::min(count, most_reuses))) {
      if (replaces_storage(op, pair)) {
        task.reuses.push_back({store_of(pair.output), store_of(pair.input)});
      }
    }
    workload_.tasks.push_back(std::move(task));
  }

  [[nodiscard]] bool replaces_storage(const Operator& op, InPlace pair) const {
    const Tensor& output = graph_[pair.output];
    const std::uint32_t host = store_of(pair.input);
    if (output.view_of || output.bytes == 0 || output.bytes > graph_[pair.input].bytes ||
        storages_.offset(pair.input) != 0 ||
        rounded(output.bytes) != workload_.stores[host].bytes) {
      return false;
    }
    const auto names_host = [&](TensorId id) {
      return store_of(id) == host && graph_[id].bytes > 0;
    };
    const auto is_other_name = [&](TensorId id) { return id != pair.input && names_host(id); };
    return std::ranges::none_of(op.updates, names_host) &&
           std::ranges::none_of(op.inputs, is_other_name) &&
           std::ranges::none_of(op.outputs, is_other_name);
  }

  const Graph& graph_;
  const AnalysisOptions& options_;
  const StorageMap storages_;
  /// By storage.
  std::vector<std::uint32_t> store_of_;
  Workload workload_;
};

}  // namespace

Workload make_workload(const Graph& graph, const AnalysisOptions& options) {
  return WorkloadBuilder(graph, options).build();
}

Workload reversed(const Workload& workload) {
  Workload result{std::vector<Task>(workload.tasks.size()), workload.stores};
  for (Store& store : result.stores) std::swap(store.is_live_before, store.is_live_after);
  for (std::uint32_t i = 0; i < workload.tasks.size(); ++i) {
    const Task& task = workload.tasks[i];
    result.tasks[i].stores = task.stores;
    result.tasks[i].workspace = task.workspace;
    for (const std::uint32_t next : task.successors) result.tasks[next].successors.push_back(i);
  }
  return result;
}

std::uint64_t size_of(const Workload& workload) {
  std::uint64_t size = 0;
  for (const Task& task : workload.tasks) size += 1 + task.stores.size() + task.successors.size();
  return size;
}

std::vector<std::uint32_t> positions_in(const Order& order) {
  std::vector<std::uint32_t> positions(order.size());
  for (std::uint32_t step = 0; step < order.size(); ++step) positions[order[step]] = step;
  return positions;
}

}  // namespace memplan::ordering
