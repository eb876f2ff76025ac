#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/plan.hpp"
#include "model/graph_data.hpp"

namespace memplan {

enum class Purpose : std::uint8_t { other, input, output, state, cache, attention_scores };

/// What is known of a tensor beyond its name. Any text may be empty.
struct TensorFacts {
  Purpose purpose = Purpose::other;
  /// The type of the operator that writes it.
  std::string producer;
  std::string module;
  /// Such as "batch × 9 × seq × total" or, where only the size is known to vary, "(4*seq) bytes".
  std::string shape;
  std::string dtype;
};

/// Such as "attention scores". It is empty for `other`.
[[nodiscard]] std::string_view words_for(Purpose purpose);

/// One for each name, which is empty if the graph has no such tensor. Linear time.
[[nodiscard]] std::vector<TensorFacts> facts_about(std::span<const std::string_view> names,
                                                   const detail::GraphData& graph);

/// As much of its graph as a plan records, for a plan that was read from a file.
[[nodiscard]] detail::GraphData graph_behind(const PlannedGraph& planned);

}  // namespace memplan
