#include "model/traffic.hpp"

#include <algorithm>
#include <set>

#include "base/arithmetic.hpp"

namespace memplan {

std::vector<TensorUse> uses_of(const PlannedGraph& graph) {
  std::vector<TensorUse> uses;
  std::set<std::uint32_t> tied;
  for (const TiedTensor& each : graph.tied) tied.insert(each.tensor);
  for (std::uint32_t i = 0; i < graph.tensors.size(); ++i) {
    const Role role = graph.tensors[i].role;
    if ((role == Role::input || role == Role::input_output) && !tied.contains(i))
      uses.push_back({i, -1});
    if (role == Role::inner) uses.insert(uses.end(), 2, {i, graph.tensors[i].lower});
  }
  const auto is_view = [&](std::uint32_t tensor) {
    return graph.tensors[tensor].alias == AliasKind::view;
  };
  for (Time position = 0; position < std::ssize(graph.steps); ++position) {
    const Step& step = graph.steps[static_cast<std::size_t>(position)];
    if (!step.outputs.empty() && step.updates.empty() && std::ranges::all_of(step.outputs, is_view))
      continue;
    for (const std::uint32_t tensor : step.inputs) uses.push_back({tensor, position});
    for (const std::uint32_t tensor : step.updates) uses.push_back({tensor, position});
    for (const std::uint32_t tensor : step.outputs) {
      if (!is_view(tensor)) uses.push_back({tensor, position});
    }
  }
  for (const auto& [from, to, after] : graph.copies)
    uses.insert(uses.end(), {{from, after}, {to, after}});
  return uses;
}

Bytes add_traffic(Bytes a, Bytes b) {
  if (const std::optional<Bytes> sum = checked_add(a, b)) return *sum;
  throw Error(std::string("the traffic passes the limit of ") + max_bytes_text +
              "; check the sizes");
}

}  // namespace memplan
