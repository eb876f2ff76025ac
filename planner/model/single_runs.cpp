#include "model/single_runs.hpp"

#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

/// A graph file's types are free labels, so this goes by the words that frameworks use in them.
bool has_random_type(const Operator& op) {
  constexpr auto words = std::to_array<std::string_view>(
      {"_rand", "_normal_", "bernoulli", "drop_path", "dropout", "exponential", "gumbel",
       "hashtable", "multinomial", "noise", "poisson", "random", "rrelu", "uniform", "variable"});
  std::string type = '_' + lower_case(op.type) + '_';
  std::ranges::replace_if(type, [](char c) { return c < 'a' || c > 'z'; }, '_');
  const auto has_word = [&](std::string_view word) { return type.find(word) != std::string::npos; };
  return std::ranges::any_of(words, has_word) && !has_word("backward") && !has_word("quantiz");
}

std::string_view reason_of_its_own(const Graph& graph, const Operator& op) {
  const auto is_external = [&](TensorId id) { return graph[id].kind == TensorKind::external; };
  if (!op.may_recompute) return "the graph says so";
  if (!op.updates.empty()) return "it updates a tensor";
  if (std::ranges::any_of(op.outputs, is_external)) return "it writes the caller's memory";
  // A model's reader knows which of its nodes are random.
  const bool is_from_model = origin_of(graph).node_count > 0;
  return !is_from_model && has_random_type(op) ? "its type is random or has state" : "";
}

/// A body knows the tensors around it by their names, which cannot tell two instances apart.
void keep_operands_of_bodies(const Graph& graph, std::vector<std::string_view>& reasons) {
  std::vector<bool> is_read(graph.tensors().size());
  for (const Body& body : graph.bodies()) {
    reasons[index_of(body.op)] = "it has a body";
    for (const auto* used : {&graph[body.op].inputs, &graph[body.op].updates}) {
      for (std::optional<TensorId> id : *used) {
        for (; id && !is_read[index_of(*id)]; id = graph[*id].view_of)
          is_read[index_of(*id)] = true;
      }
    }
  }
  const auto is_operand = [&](TensorId id) -> bool { return is_read[index_of(id)]; };
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    if (reasons[i].empty() && std::ranges::any_of(graph.operators()[i].outputs, is_operand)) {
      reasons[i] = "a body reads its result";
    }
  }
}

}  // namespace

std::vector<std::string_view> reasons_to_run_once(const Graph& graph) {
  std::vector<std::string_view> reasons;
  for (const Operator& op : graph.operators()) reasons.push_back(reason_of_its_own(graph, op));
  keep_operands_of_bodies(graph, reasons);
  for (const OperatorId id : origin_of(graph).unrepeatable) {
    reasons[index_of(id)] = "it may be random or have state, or it uses a tensor that has no size";
  }
  return reasons;
}

}  // namespace memplan
