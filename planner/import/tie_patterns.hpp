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

/// The name of the input that a pattern ties this output to, if it matches the output.
[[nodiscard]] std::optional<std::string> tied_input(std::string_view pattern,
                                                    std::string_view output);

/// Ties the outputs that the binding's patterns match, and drops a pattern that matches none.
void add_ties(detail::GraphData& graph, Binding& binding);

}  // namespace memplan
