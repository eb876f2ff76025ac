#pragma once

#include <cstdint>
#include <span>

#include "memplan/graph.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// Whether `order` runs each operator once, after those that it reads from or waits for, and on
/// its listed side of every update. `roots` gives the end of each tensor's chain of views.
[[nodiscard]] bool check_order(const Graph& graph, std::span<const std::size_t> roots,
                               std::span<const std::uint32_t> order, Findings& findings);

}  // namespace memplan
