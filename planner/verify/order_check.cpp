#include "verify/order_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

using Fault = std::optional<Violation>;

Violation wrong_order(std::string_view message, std::vector<std::string> tensors = {}) {
  return diagnose({}, message, Code::wrong_order, std::move(tensors));
}

void find_used(const Operator& op, std::vector<TensorId>& used) {
  used.assign(op.inputs.begin(), op.inputs.end());
  used.insert(used.end(), op.updates.begin(), op.updates.end());
}

std::vector<TensorId> used_by(const Operator& op) {
  std::vector<TensorId> used;
  find_used(op, used);
  return used;
}

Fault find_miscount(const Graph& graph, std::span<const std::uint32_t> order) {
  const std::span<const Operator> operators = graph.operators();
  std::vector<bool> is_listed(operators.size());
  for (const std::uint32_t index : order) {
    if (index >= operators.size()) {
      return wrong_order(fmt::format("the order names operator {}, but the graph has {}", index,
                                     counted(operators.size(), "operator")));
    }
    if (is_listed[index]) {
      return wrong_order(fmt::format(
          "operator {} is in the order twice, which only a plan of version 2 with steps may have",
          quote(operators[index].name)));
    }
    is_listed[index] = true;
  }
  for (std::size_t i = 0; i < operators.size(); ++i) {
    if (!is_listed[i]) {
      return wrong_order(fmt::format("operator {} is not in the order", quote(operators[i].name)));
    }
  }
  return std::nullopt;
}

Fault find_early_start(const Graph& graph, std::span<const std::size_t> roots,
                       std::span<const std::uint32_t> order) {
  std::vector<const Operator*> pending_writer(roots.size());
  for (const Operator& op : graph.operators()) {
    for (const TensorId id : op.outputs) pending_writer[index_of(id)] = &op;
  }
  std::vector<bool> has_run(order.size());
  std::vector<TensorId> used;
  for (const std::uint32_t index : order) {
    const Operator& op = graph.operators()[index];
    find_used(op, used);
    for (const TensorId id : used) {
      for (const std::size_t tensor : {index_of(id), roots[index_of(id)]}) {
        if (pending_writer[tensor] == nullptr) continue;
        return wrong_order(fmt::format("operator {} reads {} before {} writes it", quote(op.name),
                                       quote(graph[id].name), quote(pending_writer[tensor]->name)),
                           {graph[id].name});
      }
    }
    for (const OperatorId id : op.after) {
      if (has_run[index_of(id)]) continue;
      return wrong_order(fmt::format("operator {} runs before {}, which it must follow",
                                     quote(op.name), quote(graph[id].name)));
    }
    for (const TensorId id : op.outputs) pending_writer[index_of(id)] = nullptr;
    has_run[index] = true;
  }
  return std::nullopt;
}

/// Such operators may be random, and each must then draw the same numbers as in the listed order.
Fault find_swapped_single_runs(const Graph& graph, std::span<const std::uint32_t> order) {
  const Operator* last = nullptr;
  for (const std::uint32_t index : order) {
    const Operator& op = graph.operators()[index];
    if (op.may_recompute) continue;
    if (last != nullptr && &op < last) {
      return wrong_order(
          fmt::format("operator {} runs before {}, but those that run once keep their listed order",
                      quote(last->name), quote(op.name)));
    }
    last = &op;
  }
  return std::nullopt;
}

/// For each operator and each tensor that it uses, whose update it sees. Null is none.
std::vector<std::vector<const Operator*>> updates_seen(const Graph& graph,
                                                       std::span<const std::size_t> roots,
                                                       std::span<const std::uint32_t> order) {
  std::vector<std::vector<const Operator*>> seen(order.size());
  std::vector<const Operator*> last_update(roots.size());
  for (const std::uint32_t index : order) {
    const Operator& op = graph.operators()[index];
    for (const TensorId id : used_by(op)) seen[index].push_back(last_update[roots[index_of(id)]]);
    for (const TensorId id : op.updates) last_update[roots[index_of(id)]] = &op;
  }
  return seen;
}

Fault find_crossed_update(const Graph& graph, std::span<const std::size_t> roots,
                          std::span<const std::uint32_t> order) {
  if (std::ranges::is_sorted(order)) return std::nullopt;
  std::vector<std::uint32_t> listed_order(order.size());
  std::iota(listed_order.begin(), listed_order.end(), 0);
  const auto expected = updates_seen(graph, roots, listed_order);
  const auto actual = updates_seen(graph, roots, order);

  for (const std::uint32_t index : order) {
    const auto [wanted, got] = std::ranges::mismatch(expected[index], actual[index]);
    if (wanted == expected[index].end()) continue;
    const Operator& op = graph.operators()[index];
    const TensorId used = used_by(op)[static_cast<std::size_t>(wanted - expected[index].begin())];
    // Operators lie in their listed order, so the later pointer is the update that was crossed.
    const bool is_late = std::less<>()(*wanted, *got);
    return wrong_order(
        fmt::format("operator {} uses {} {} {} updates it, but the graph lists them the other "
                    "way round",
                    quote(op.name), quote(graph[used].name), is_late ? "after" : "before",
                    quote((is_late ? *got : *wanted)->name)),
        {graph[used].name});
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::optional<std::uint32_t>> operator_at_each_position(
    const Graph& graph, const std::vector<std::uint32_t>& planned) {
  std::vector<std::optional<std::uint32_t>> operators(planned.begin(), planned.end());
  const Origin& origin = origin_of(graph);
  if (origin.node_count == 0) return operators;
  std::vector<std::optional<std::uint32_t>> operator_of(origin.node_count);
  for (std::uint32_t i = 0; i < origin.node_indices.size(); ++i) {
    operator_of[origin.node_indices[i]] = i;
  }
  for (std::size_t position = 0; position < planned.size(); ++position) {
    const std::uint32_t node = planned[position];
    if (node < origin.node_count) operators[position] = operator_of[node];
  }
  return operators;
}

std::vector<std::uint32_t> operators_in_order(const Graph& graph,
                                              const std::vector<std::uint32_t>& planned) {
  std::vector<std::uint32_t> order;
  order.reserve(planned.size());
  for (const std::optional<std::uint32_t> op : operator_at_each_position(graph, planned)) {
    if (op) order.push_back(*op);
  }
  return order;
}

bool check_order(const Graph& graph, std::span<const std::size_t> roots,
                 std::span<const std::uint32_t> order, Findings& findings) {
  Fault fault = find_miscount(graph, order);
  if (!fault) fault = find_early_start(graph, roots, order);
  if (!fault) fault = find_crossed_update(graph, roots, order);
  if (!fault) fault = find_swapped_single_runs(graph, order);
  if (fault) findings.add(*fault);
  return !fault;
}

}  // namespace memplan
