#pragma once

#include "lower/lower.hpp"
#include "memplan/planner.hpp"

namespace memplan {

/// Fills in who is live at `peak.time`.
void describe_peak(const Problem& problem, Peak& peak);

/// The same for the blocks of a graph. Each goes by the name of the tensor that holds it then.
void describe_peak(const Lowered& lowered, const PlannedGraph& planned, Peak& peak);

/// The same for buffers that have boxes and offsets. Bytes that several share count for the lowest.
/// The boxes are those of `parts`, and any beyond the `named` are left out.
void describe_peak(const detail::ProblemData& parts, std::span<const Buffer> named,
                   std::span<const Bytes> offsets, Peak& peak);

/// Turns `peak.time` from a tick into a position in the order, and names its operator.
void find_peak_step(const PlannedGraph& planned, Peak& peak);

}  // namespace memplan
