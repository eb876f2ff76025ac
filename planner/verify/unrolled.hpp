#pragma once

#include <optional>

#include "model/graph_data.hpp"
#include "model/plan_data.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// A graph and its plan as an executor runs them, with one instance to a name.
struct Unrolled {
  Graph graph;
  Plan plan;
};

/// `planned` takes the place of the plan's one graph. Gives nothing, and a finding, if the
/// instances make no valid graph.
[[nodiscard]] inline std::optional<Unrolled> make_unrolled(detail::GraphData graph,
                                                           PlannedGraph planned, const Plan& plan,
                                                           Findings& findings) {
  const detail::PlanData& whole = detail::PlanData::of(plan);
  try {
    return Unrolled{std::move(graph).into_graph(),
                    whole.with_only(std::move(planned), whole.stored_graph(0))};
  } catch (const Error& error) {
    findings.add(reworded(error.diagnostic(), "with the instances that the steps list, "));
    return std::nullopt;
  }
}

}  // namespace memplan
