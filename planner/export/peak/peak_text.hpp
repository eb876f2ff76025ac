#pragma once

#include <string>

#include "memplan/planner.hpp"

// Each takes the input whose planning found the peak.
namespace memplan {

/// When the most is live, and the largest of it: tensors if they are few, and otherwise groups.
[[nodiscard]] std::string peak_text(const Peak& peak, const Input& input);

/// One JSON object, with the largest tensors and groups.
[[nodiscard]] std::string peak_json(const Peak& peak, const Input& input);

}  // namespace memplan
