#include "model/title.hpp"

#include <fmt/core.h>

#include "base/numbers.hpp"
#include "symbolic/domain.hpp"

namespace memplan {

std::string title_of(const PlannedGraph& graph) {
  std::string title = graph.name;
  for (const auto& [name, value] : graph.dims) title += fmt::format(" {}={}", name, value);
  if (!graph.domain.empty()) title += ' ' + symbolic::text_of(graph.domain);
  for (const auto& [name, shape] : graph.shapes) {
    title += fmt::format(" {}={}", name, shape_text(shape));
  }
  return title;
}

}  // namespace memplan
