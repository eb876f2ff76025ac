#pragma once

#include "base/diagnostics.hpp"
#include "memplan/planner.hpp"
#include "model/plan_data.hpp"
#include "pack/memories/assignment.hpp"

namespace memplan {

/// Whether an outcome for one arena meets the capacity, or could.
[[nodiscard]] Fit judge_fit(const Outcome& outcome, std::optional<Bytes> capacity);

/// The outcome of a choice of memories, and what a plan says of it. `names` are the tenants'. The
/// peak's time is that of their expected claims.
[[nodiscard]] Outcome describe_assignment(const Tenancy& tenancy, const Assignment& assignment,
                                          std::span<const std::string> names,
                                          const PlanOptions& options, detail::PlanData& plan);

/// Gives an outcome that fits its verified plan. `data` needs only its graphs and assumptions.
template <class Input>
[[nodiscard]] Outcome conclude(Outcome outcome, const Input& input, detail::PlanData data,
                               const PlanOptions& options) {
  if (outcome.fit == Fit::impossible) outcome.best_arena = 0;
  if (outcome.fit != Fit::found) return outcome;

  data.strategy = options.strategy;
  data.arena_bytes = outcome.best_arena;
  data.lower_bound = outcome.lower_bound;
  data.reserved = options.reserved;
  const std::vector<Violation> violations =
      verify(input, outcome.plan.emplace(Plan(std::move(data))));
  if (violations.empty()) return outcome;
  throw Error(reworded(violations.front(), "memplan made an unsafe plan and has withheld it: ",
                       ". This is a bug in memplan; please report it with the input"),
              ErrorKind::wrong_plan);
}

}  // namespace memplan
