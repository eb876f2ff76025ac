#pragma once

#include <optional>

#include "memplan/planner.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// A tied graph and its plan as an executor runs them, in terms that need no ties.
struct Unrolled {
  /// Each copy is an operator, whose result is a tensor with a name of its own. Each step reads the
  /// instances that it lists, and comes after the steps that it waits for.
  Graph graph;
  Plan plan;
};

/// The plan has one graph, with steps. Gives nothing, and a finding, for a copy that is not that of
/// a tied output to an instance of its own.
[[nodiscard]] std::optional<Unrolled> unroll_copies(const Graph& graph, const Plan& plan,
                                                    Findings& findings);

}  // namespace memplan
