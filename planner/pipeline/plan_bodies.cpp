#include "pipeline/plan_bodies.hpp"

#include "pack/strategies.hpp"

namespace memplan {

FlatGraph plan_bodies(const Graph& graph, const PlanOptions& options, const Assumptions& assumed,
                      const SearchOptions& search) {
  const Strategy& strategy = find_strategy(options.strategy);
  // One body must not use up the whole time limit, so each has the effort, within that limit.
  const PlanOptions inner{
      .strategy = std::string(strategy.for_bodies),
      .alignment = assumed.alignment,
      .aliasing = assumed.aliasing,
      .input_policy = assumed.for_bodies().input_policy,
      .effort = options.effort,
      .threads = options.threads,
      .seed = options.seed,
      .on_progress = [&](const Progress& progress) { return search.go_on(progress); }};
  // With no capacity there is always a plan.
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  return flatten(graph, [&](const Graph& body) { return *plan(body, inner).plan; });
}

}  // namespace memplan
