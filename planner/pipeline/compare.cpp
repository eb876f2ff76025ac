#include "memplan/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/messages.hpp"
#include "base/numbers.hpp"
#include "model/assumptions.hpp"
#include "model/memories.hpp"
#include "pack/strategies.hpp"

namespace memplan {
namespace {

using Clock = std::chrono::steady_clock;

std::string strategy_named(std::string_view typed) {
  return std::string(find_strategy(lower_case(trimmed(typed))).name);
}

std::string label_of(const Input& input) {
  if (const auto* problem = std::get_if<Problem>(&input)) return problem->name();
  std::vector<std::string> names;
  for (const Graph& graph : std::get<std::vector<Graph>>(input)) {
    if (std::ranges::count(names, graph.name()) == 0) names.emplace_back(graph.name());
  }
  return join(names, " + ");
}

Error over_capacity(Bytes arena) {
  const std::string why =
      fmt::format("it needs {} bytes; raise {}", arena, mention(OptionId::capacity));
  return Error(diagnose({}, why, Code::does_not_fit));
}

Error over_capacity(const Shortage& shortage) {
  return Error(
      diagnose({}, "it does not fit in " + join(shortage.memories, " and "), Code::does_not_fit));
}

}  // namespace

std::vector<std::string> compared_strategies(const CompareOptions& options) {
  std::vector<std::string> named = options.strategies.value_or(
      // Every rule chooses memories by size, so one of them stands for all.
      options.planning.memories.empty() ? strategy_names()
                                        : std::vector<std::string>{"auto", "largest-first"});
  if (!options.baseline.empty()) named.push_back(options.baseline);
  std::vector<std::string> chosen;
  for (const std::string& typed : named) {
    const std::string name = strategy_named(typed);
    if (std::ranges::count(chosen, name) == 0) chosen.push_back(name);
  }
  return chosen;
}

Comparison compare(const Input& input, const CompareOptions& options) {
  PlanOptions planning = options.planning;
  // A bad option is the caller's fault, not a failed trial.
  static_cast<void>(checked_alignment(planning.alignment.value_or(1)));
  static_cast<void>(search_options_of(planning));
  check_memory_options(planning);
  if (planning.recompute && !planning.max_extra_cost) {
    fail_at({},
            fmt::format("strategies are compared by the size of their arenas, so {} also needs {}",
                        mention(OptionId::recompute), mention(OptionId::max_extra_cost)),
            Code::bad_option);
  }
  // A search would stop at the first fit, and so look worse than it is.
  const std::optional<Bytes> capacity = std::exchange(planning.capacity, std::nullopt);

  Comparison comparison{.label = options.label.empty() ? label_of(input) : options.label};
  if (!options.baseline.empty()) comparison.baseline = strategy_named(options.baseline);
  for (const std::string& strategy : compared_strategies(options)) {
    if (options.on_start) options.on_start(strategy);
    planning.strategy = strategy;
    Trial trial{.strategy = strategy};
    const Clock::time_point start = Clock::now();
    try {
      const Outcome outcome = plan_input(input, planning);
      comparison.lower_bound = std::max(comparison.lower_bound, outcome.lower_bound);
      if (outcome.plan) comparison.caveat = caveat_of(*outcome.plan);
      if (options.keeps_plans) trial.plan = outcome.plan;
      if (const auto traffic = outcome.plan ? outcome.plan->traffic() : std::nullopt) {
        trial.traffic = traffic->bytes;
        comparison.traffic_bound = std::max(comparison.traffic_bound.value_or(0), traffic->bound);
      }
      if (outcome.shortage) {
        trial.error = over_capacity(*outcome.shortage);
      } else if (!capacity || outcome.best_arena <= *capacity) {
        trial.arena = outcome.best_arena;
      } else {
        trial.error = over_capacity(outcome.best_arena);
      }
    } catch (const Error& error) {
      trial.error = error;
    }
    trial.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    comparison.trials.push_back(std::move(trial));
    planning = without_notes(planning);  // The notes are about the input, so once is enough.
  }
  return comparison;
}

Comparison compare(const Graph& graph, const CompareOptions& options) {
  return compare(Input(std::vector{graph}), options);
}

}  // namespace memplan
