#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "import/binding.hpp"
#include "model/graph_data.hpp"

// Patterns such as "present.*=past.*".
namespace memplan {

/// Whether one of them ties this output to this input.
[[nodiscard]] bool is_tied_by(std::span<const std::string> patterns, std::string_view output,
                              std::string_view input);

/// Ties the outputs that the binding's patterns match, and drops a pattern that matches none.
void add_ties(detail::GraphData& graph, Binding& binding);

}  // namespace memplan
