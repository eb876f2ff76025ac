#include "import/finish_loading.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "import/in_place_ops.hpp"
#include "import/sharing.hpp"
#include "import/tie_patterns.hpp"
#include "model/graph_edits.hpp"
#include "model/import_notes.hpp"

namespace memplan {
namespace {

std::vector<TensorId> match_interface(const detail::GraphData& graph, const std::string& pattern,
                                      Binding& binding) {
  const auto is_match = [&](const std::string& name) {
    return name == pattern || fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
  };
  std::vector<TensorId> matches;
  std::vector<std::string_view> names;
  for (const auto* ids : {&graph.inputs, &graph.outputs}) {
    for (const TensorId id : *ids) {
      const Tensor& tensor = graph.tensors[index_of(id)];
      names.push_back(tensor.name);
      if (!is_match(tensor.name)) continue;
      if (tensor.view_of && !tensor.is_view_optional) {
        fail_at({graph.source, tensor.line},
                fmt::format("{} is a view, so it is external only if its base is; narrow {}",
                            quote(tensor.name), mention(OptionId::external)));
      }
      matches.push_back(id);
    }
  }
  // A dynamic tensor is outside the arena already.
  if (!matches.empty() || std::ranges::any_of(graph.origin.dynamic, is_match)) {
    return matches;
  }
  constexpr std::size_t most_shown = 8;
  binding.drop(OptionId::external, pattern, {graph.source},
               fmt::format("{} {} matches no input or output; they include: {}",
                           mention(OptionId::external), quote(pattern),
                           listed(std::span(names).first(std::min(names.size(), most_shown)))));
  return {};
}

void note_unused_types(const detail::GraphData& graph, const LoadOptions& options) {
  if (!options.in_place_ops) return;
  std::set<std::string> present{std::string(default_types)};
  for (const Operator& op : graph.operators) present.insert(lower_case(op.type));
  for (const std::string& type : *options.in_place_ops) {
    if (present.contains(lower_case(type)) ||
        overwrites_of(type, type, std::nullopt) != Overwrites::nothing) {
      continue;
    }
    const std::string note = fmt::format("no operator has the type {} that {} names", quote(type),
                                         mention(OptionId::in_place_ops));
    send_note(options, diagnose({graph.source}, note, Code::unused_option));
  }
}

}  // namespace

Graph finish_loading(detail::GraphData graph, Binding& binding) {
  const LoadOptions& options = binding.options;
  std::vector<TensorId> external;
  // A copy, since dropping a pattern changes the options.
  for (const std::string& pattern : std::vector(options.external)) {
    std::ranges::copy(match_interface(graph, pattern, binding), std::back_inserter(external));
  }
  if (!external.empty()) {
    check_rules(graph);  // A fault is told of the graph as its file has it.
    make_external(graph, external);
  }

  add_ties(graph, binding);
  note_unused_types(graph, options);
  note_unknown_overlap_types(graph.operators, options, graph.source);
  graph.loaded_with = {options.shapes,    options.external,    options.in_place_ops,
                       options.signature, options.ties,        options.dynamic,
                       options.slices,    options.overlap_ops, options.overlap_by};
  refuse_dynamic_tensors(graph);
  return std::move(graph).into_graph();
}

}  // namespace memplan
