#pragma once

#include <string_view>
#include <vector>

#include "memplan/graph.hpp"

namespace memplan {

/// For each operator, why it cannot run again, as a clause such as "it is random". It is empty for
/// one that can.
[[nodiscard]] std::vector<std::string_view> reasons_to_run_once(const Graph& graph);

}  // namespace memplan
