#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "base/numbers.hpp"
#include "import/tie_patterns.hpp"
#include "model/graph_data.hpp"
#include "pipeline/advice/levers.hpp"

namespace memplan {
namespace {

/// How exporters name a cache or a state, and its next value.
constexpr auto usual_ties =
    std::to_array<std::string_view>({"present.*=past.*", "present.*=past_key_values.*",
                                     "present*=past*", "new_*=old_*", "new_*=*", "*_out=*_in"});

/// An input's next value has its type and its shape, but a cache grows along one axis.
bool could_replace(const Graph& graph, TensorId output, TensorId input) {
  const std::vector<TensorShape>& shapes = origin_of(graph).shapes;
  if (shapes.empty() || shapes[index_of(output)].dtype.empty() ||
      shapes[index_of(input)].dtype.empty()) {
    return graph[output].bytes == graph[input].bytes;
  }
  const std::vector<std::string> after = extent_texts(shapes[index_of(output)]);
  const std::vector<std::string> before = extent_texts(shapes[index_of(input)]);
  const auto [changed, other] = std::ranges::mismatch(after, before);
  return shapes[index_of(output)].dtype == shapes[index_of(input)].dtype &&
         after.size() == before.size() &&
         (changed == after.end() || std::equal(changed + 1, after.end(), other + 1));
}

/// Whether the pattern pairs some of a graph's outputs with its inputs, and each could replace it.
bool pairs_well(std::string_view pattern, const Graph& graph) {
  std::map<std::string_view, TensorId> inputs;
  for (const TensorId id : graph.inputs()) inputs.emplace(graph[id].name, id);
  bool has_pair = false;
  for (const TensorId output : graph.outputs()) {
    const std::optional<std::string> name = tied_input(pattern, graph[output].name);
    const auto input = name ? inputs.find(*name) : inputs.end();
    if (input == inputs.end()) continue;
    if (!could_replace(graph, output, input->second)) return false;
    has_pair = true;
  }
  return has_pair;
}

}  // namespace

std::optional<Lever> tie_lever(std::span<const Graph> graphs) {
  const auto has_ties = [](const Graph& graph) { return !graph.ties().empty(); };
  if (std::ranges::any_of(graphs, has_ties)) return std::nullopt;
  for (const std::string_view pattern : usual_ties) {
    const auto suits = [&](const Graph& graph) { return pairs_well(pattern, graph); };
    if (std::ranges::none_of(graphs, suits)) continue;
    return Lever{{{OptionId::ties, std::string(pattern)}},
                 {"Use this only if these outputs are the next run's inputs, which they overwrite.",
                  "Leave them in the arena between runs, and make the plan's copies."}};
  }
  return std::nullopt;
}

}  // namespace memplan
