#include "api/load_edits.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "formats/overwriting_ops.hpp"
#include "model/arithmetic.hpp"
#include "model/graph_edits.hpp"
#include "model/messages.hpp"

namespace memplan {
namespace {

std::vector<TensorId> match_interface(const detail::GraphData& graph, const std::string& pattern) {
  std::vector<TensorId> matches;
  std::vector<std::string_view> names;
  for (const auto* ids : {&graph.inputs, &graph.outputs}) {
    for (const TensorId id : *ids) {
      const Tensor& tensor = graph.tensors[index_of(id)];
      names.push_back(tensor.name);
      if (tensor.name != pattern &&
          fnmatch(pattern.c_str(), tensor.name.c_str(), FNM_NOESCAPE) != 0) {
        continue;
      }
      if (tensor.view_of && !graph.import) {
        fail_at(
            {graph.source, tensor.line},
            fmt::format("{} is a view, so it is external only if its base is; narrow --external",
                        quote(tensor.name)));
      }
      matches.push_back(id);
    }
  }
  if (!matches.empty()) return matches;
  constexpr std::size_t most_shown = 8;
  fail_at({graph.source},
          fmt::format("--external {} matches no input or output; they include: {}", quote(pattern),
                      listed(std::span(names).first(std::min(names.size(), most_shown)))));
}

}  // namespace

Graph finish_loading(detail::GraphData graph, const LoadOptions& options) {
  std::vector<TensorId> external;
  for (const std::string& pattern : options.external) {
    std::ranges::copy(match_interface(graph, pattern), std::back_inserter(external));
  }
  if (!external.empty()) {
    check_rules(graph);  // While the tensors still have their writers.
    make_external(graph, external);
  }

  // An importer has already chosen by type.
  if (options.in_place_ops && !graph.import) {
    for (Operator& op : graph.operators) {
      if (!names_type(*options.in_place_ops, op.type)) op.in_place.clear();
    }
  }
  graph.loaded_with = {options.shapes, options.external, options.in_place_ops};
  return std::move(graph).into_graph();
}

}  // namespace memplan
