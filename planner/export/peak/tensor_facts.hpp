#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/plan.hpp"
#include "model/graph_data.hpp"

namespace memplan {

/// What is known of a tensor beyond its name. Any text may be empty.
struct TensorFacts {
  /// "attention scores", "cache", "state", "input" or "output".
  std::string_view kind;
  /// The type of the operator that writes it.
  std::string producer;
  std::string module;
  /// Such as "batch × 9 × seq × total" or, where only the size is known to vary, "4*seq bytes".
  std::string shape;
  std::string dtype;
};

/// One for each name, which is empty if the graph has no such tensor. Linear time.
[[nodiscard]] std::vector<TensorFacts> facts_about(std::span<const std::string_view> names,
                                                   const detail::GraphData& graph);

/// As much of its graph as a plan records, for a plan that was read from a file.
[[nodiscard]] detail::GraphData graph_behind(const PlannedGraph& planned);

}  // namespace memplan
