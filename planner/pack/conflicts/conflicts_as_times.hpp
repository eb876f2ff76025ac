#pragma once

#include "memplan/problem.hpp"

namespace memplan {

/// The same buffers with other times, at which they meet exactly if they conflict or were live
/// together. Most lists come from lifetimes, and get lifetimes again. Otherwise the buffers get
/// boxes, with a moment for each of some sets that all conflict, and those replace any gaps.
[[nodiscard]] Problem with_conflicts_as_times(const Problem& problem);

}  // namespace memplan
