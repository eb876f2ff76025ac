#pragma once

#include <optional>

#include "memplan/graph.hpp"
#include "memplan/plan.hpp"

namespace memplan {

/// A plan from before its model's reader was mended, and the graph to judge it against.
struct Migrated {
  /// What the plan lists as dynamic is left to its executor, even where the size is known now.
  Graph graph;
  /// Without its fingerprint, and without any bytes that its tensors turn out not to need.
  Plan plan;
};

/// Nothing for any other plan, or for one that holds several graphs.
[[nodiscard]] std::optional<Migrated> migrate_earlier_plan(const Graph& graph, const Plan& plan);

/// `plan_at` for a plan of one graph, with each bound cut down to what the graph needs there.
[[nodiscard]] Plan narrow_to_point(const Graph& graph, const Plan& plan, const Dims& point);

}  // namespace memplan
