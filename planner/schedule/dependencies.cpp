#include "schedule/dependencies.hpp"

#include <algorithm>
#include <optional>

namespace memplan {
namespace {

void add_data_dependencies(const Graph& graph, const StorageMap& storages,
                           std::vector<Dependency>& found) {
  const std::span<const Operator> operators = graph.operators();
  std::vector<std::optional<std::uint32_t>> writers(graph.tensors().size());
  for (std::uint32_t i = 0; i < operators.size(); ++i) {
    for (const TensorId id : operators[i].outputs) writers[index_of(id)] = i;
  }
  for (std::uint32_t i = 0; i < operators.size(); ++i) {
    const auto wait_for_writer = [&](TensorId id) {
      if (const auto writer = writers[index_of(id)]) found.push_back({*writer, i});
    };
    for (const auto* used : {&operators[i].inputs, &operators[i].updates}) {
      for (const TensorId id : *used) {
        wait_for_writer(id);
        // A view need not have a writer of its own.
        if (storages.storage(id) != id) wait_for_writer(storages.storage(id));
      }
    }
    for (const OperatorId id : operators[i].after) {
      found.push_back({static_cast<std::uint32_t>(id), i});
    }
  }
}

/// Keeps each use of a storage between the same two updates of it as in the graph's own list.
void add_update_dependencies(const Graph& graph, const StorageMap& storages,
                             std::vector<Dependency>& found) {
  struct History {
    bool is_ever_updated = false;
    std::optional<std::uint32_t> last_update;
    std::vector<std::uint32_t> readers_since;
  };
  const auto updates = [](const Operator& op) { return !op.updates.empty(); };
  if (std::ranges::none_of(graph.operators(), updates)) return;
  std::vector<History> histories(graph.tensors().size());
  const auto history_of = [&](TensorId id) -> History& {
    return histories[index_of(storages.storage(id))];
  };

  for (const Operator& op : graph.operators()) {
    for (const TensorId id : op.updates) history_of(id).is_ever_updated = true;
  }
  for (std::uint32_t i = 0; i < graph.operators().size(); ++i) {
    const Operator& op = graph.operators()[i];
    const auto wait_for = [&](std::optional<std::uint32_t> other) {
      if (other && *other != i) found.push_back({*other, i});
    };
    for (const TensorId id : op.inputs) {
      History& history = history_of(id);
      wait_for(history.last_update);
      if (history.is_ever_updated) history.readers_since.push_back(i);
    }
    for (const TensorId id : op.updates) {
      History& history = history_of(id);
      wait_for(history.last_update);
      for (const std::uint32_t reader : history.readers_since) wait_for(reader);
      history.readers_since.clear();
      history.last_update = i;
    }
  }
}

/// Random operators must draw their numbers in the graph's order.
void chain_single_runs(const Graph& graph, std::vector<Dependency>& found) {
  std::optional<std::uint32_t> last;
  const std::span<const Operator> operators = graph.operators();
  for (std::uint32_t i = 0; i < operators.size(); ++i) {
    if (operators[i].may_recompute) continue;
    if (last) found.push_back({*last, i});
    last = i;
  }
}

}  // namespace

std::vector<Dependency> find_dependencies(const Graph& graph, const StorageMap& storages) {
  std::vector<Dependency> found;
  add_data_dependencies(graph, storages, found);
  add_update_dependencies(graph, storages, found);
  chain_single_runs(graph, found);
  return found;
}

}  // namespace memplan
