#pragma once

#include <span>

#include "memplan/planner.hpp"

namespace memplan {

/// What a plan may take for granted of its executor.
struct Assumptions {
  Bytes alignment = 1;
  Aliasing aliasing = Aliasing::all;
  InputPolicy input_policy = InputPolicy::keep;
  /// With other graphs' state or with reserved ranges, of which this graph knows nothing.
  bool shares_arena = false;

  /// The inputs of a body belong to the graph around it.
  [[nodiscard]] Assumptions for_bodies() const {
    return {alignment, aliasing, InputPolicy::keep, shares_arena};
  }
};

/// The options, with the graphs' own defaults for those that are left empty. Where the graphs'
/// differ, the safest applies.
[[nodiscard]] Assumptions assumptions_for(std::span<const Graph> graphs,
                                          const PlanOptions& options);

/// Throws `Error` unless it is a power of two within the limit.
[[nodiscard]] Bytes checked_alignment(Bytes alignment);

}  // namespace memplan
