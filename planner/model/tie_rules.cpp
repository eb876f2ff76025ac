#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

/// Empty if the tensor can be moved to a home.
std::string_view why_not_movable(const detail::GraphData& graph, TensorId id) {
  const Tensor* storage = &graph.tensors[index_of(id)];
  if (storage->offset) return "is pinned; pin the input instead";
  while (storage->view_of) storage = &graph.tensors[index_of(*storage->view_of)];
  if (storage->kind == TensorKind::external) {
    return "is external or a constant, so it is outside the arena; untie it, or make it internal";
  }
  if (graph.tensors[index_of(id)].kind == TensorKind::state) return "is state already; untie it";
  return {};
}

}  // namespace

void check_tie_rules(const detail::GraphData& graph) {
  if (graph.ties.empty()) return;
  const std::set<TensorId> outputs(graph.outputs.begin(), graph.outputs.end());
  const std::set<TensorId> inputs(graph.inputs.begin(), graph.inputs.end());
  std::set<TensorId> tied;
  std::map<std::string_view, TensorId> output_of_home;
  for (const auto& [id, input] : graph.ties) {
    if (index_of(id) >= graph.tensors.size()) {
      fail_at({graph.source}, "a tie's output does not exist; use the ids from add_tensor",
              Code::invalid_graph);
    }
    const Tensor& tensor = graph.tensors[index_of(id)];
    const auto fail = [&, home = input](std::string_view problem) {
      fail_at({graph.source, tensor.line},
              fmt::format("{} is tied to {}, but {}", quote(tensor.name), quote(home), problem),
              Code::invalid_graph, {tensor.name});
    };
    if (!outputs.contains(id)) fail("is not an output; a tie goes from an output to an input");
    if (inputs.contains(id) && tensor.name != input) {
      fail("is an input itself; give it an operator that copies it");
    }
    if (const std::string_view why = why_not_movable(graph, id); !why.empty()) fail(why);
    if (!tied.insert(id).second) fail("also to another input; keep one tie");
    if (const auto [other, is_new] = output_of_home.emplace(input, id); !is_new) {
      fail(fmt::format("so is {}; an input can take only one output of a graph",
                       quote(graph.tensors[index_of(other->second)].name)));
    }
  }
}

}  // namespace memplan
