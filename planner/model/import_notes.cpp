#include "model/import_notes.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {

namespace {

/// How to bring the dynamic tensors into the arena.
std::string remedy_for_dynamic(const detail::GraphData& graph) {
  const std::vector<std::string>& roots = graph.origin.roots;
  const bool has_tried = graph.loaded_with.dynamic == DynamicPolicy::bound;
  // Before that is tried, most roots need no bound from the user.
  const std::size_t shown = std::min<std::size_t>(roots.size(), has_tried ? 100 : 2);
  std::string options = shown == 0 ? mention(OptionId::shapes) : "";
  for (std::size_t i = 0; i < shown; ++i) {
    options += (i == 0 ? "" : " ") + mention(OptionId::shapes, roots[i]);
  }
  if (shown < roots.size()) options += fmt::format(" and {} more", roots.size() - shown);
  if (has_tried) {
    return fmt::format(
        "They follow from {} with no proved bound; replace each N with the largest possible extent "
        "in {}",
        counted(roots.size(), "tensor"), options);
  }
  return fmt::format("Try {} for their worst cases, or give your own bounds with {}",
                     mention(OptionId::dynamic, "bound"), options);
}

}  // namespace

std::optional<Diagnostic> note_on_dynamic_tensors(const Graph& graph) {
  const std::vector<std::string>& dynamic = origin_of(graph).dynamic;
  if (dynamic.empty()) return std::nullopt;
  return diagnose({graph.source()},
                  fmt::format("the arena leaves out {} whose size depends on data, starting with "
                              "{}. The plan lists them under 'dynamic'. {}",
                              counted(dynamic.size(), "tensor"), quote(dynamic.front()),
                              remedy_for_dynamic(detail::GraphData::of(graph))),
                  Code::dynamic_tensors, dynamic);
}

void refuse_dynamic_tensors(const detail::GraphData& graph) {
  const std::vector<std::string>& dynamic = graph.origin.dynamic;
  if (graph.loaded_with.dynamic != DynamicPolicy::refuse || dynamic.empty()) return;
  fail_at({graph.source},
          fmt::format("{} allows no size that depends on data, but the model has {} of such a "
                      "size, starting with {}. {}",
                      mention(OptionId::dynamic, "refuse"), counted(dynamic.size(), "tensor"),
                      quote(dynamic.front()), remedy_for_dynamic(graph)),
          Code::dynamic_tensors, dynamic);
}

std::optional<Diagnostic> note_on_withheld_types(const Graph& graph) {
  const std::set<std::string>& withheld = origin_of(graph).withheld_types;
  if (withheld.empty()) return std::nullopt;
  const std::string types = join(std::vector(withheld.begin(), withheld.end()), ",");
  return diagnose({graph.source()},
                  fmt::format("ONNX Runtime's kernels for {} can give wrong results in place, so "
                              "they are not planned in place; if yours are safe, give {}",
                              types, mention(OptionId::in_place_ops, "default," + types)));
}

}  // namespace memplan
