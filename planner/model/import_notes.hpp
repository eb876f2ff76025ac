#pragma once

#include <optional>

#include "memplan/graph.hpp"

// What the user of an imported model should know of its plan. Any other graph gets no note.
namespace memplan {

[[nodiscard]] std::optional<Diagnostic> note_on_dynamic_tensors(const Graph& graph);

/// Throws `Error` if the graph has some, and was loaded with `DynamicPolicy::refuse`.
void refuse_dynamic_tensors(const detail::GraphData& graph);

/// Names the in-place permissions that were withheld by default, and how to give them.
[[nodiscard]] std::optional<Diagnostic> note_on_withheld_types(const Graph& graph);

}  // namespace memplan
