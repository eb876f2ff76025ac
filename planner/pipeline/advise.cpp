#include "pipeline/advise.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/arithmetic.hpp"
#include "base/diagnostics.hpp"
#include "model/assumptions.hpp"
#include "model/graph_data.hpp"
#include "model/problem_data.hpp"
#include "pack/strategies.hpp"

namespace memplan {
namespace {

/// A choice that asks more of the executor, and may shrink the arena.
struct Lever {
  OptionId option;
  std::string_view value;
  void (*pull)(PlanOptions& options);
};

std::vector<Lever> open_levers(std::span<const Graph> graphs, const PlanOptions& options,
                               std::span<const OptionId> settled) {
  const Assumptions assumed = assumptions_for(graphs, options);
  std::vector<Lever> levers;
  if (!options.aliasing && assumed.aliasing != Aliasing::all) {
    levers.push_back(
        {OptionId::aliasing, "all", [](PlanOptions& to) { to.aliasing = Aliasing::all; }});
  }
  if (options.order == OrderPolicy::given) {
    levers.push_back(
        {OptionId::order, "min-peak", [](PlanOptions& to) { to.order = OrderPolicy::min_peak; }});
  }
  if (!options.input_policy && assumed.input_policy == InputPolicy::keep) {
    levers.push_back({OptionId::input_policy, "reuse",
                      [](PlanOptions& to) { to.input_policy = InputPolicy::reuse; }});
  }
  std::erase_if(levers, [&](const Lever& lever) {
    return std::ranges::find(settled, lever.option) != settled.end();
  });
  return levers;
}

/// `chosen` has a bit for each lever.
std::optional<Remedy> try_levers(std::span<const Graph> graphs, PlanOptions options,
                                 std::span<const Lever> levers, unsigned chosen) {
  std::string pulled;
  for (std::size_t i = 0; i < levers.size(); ++i) {
    if ((chosen >> i & 1U) == 0) continue;
    levers[i].pull(options);
    if (!pulled.empty()) pulled += ' ';
    pulled += mention(levers[i].option, levers[i].value);
  }
  try {
    const Outcome outcome = plan(graphs, options);
    if (outcome.plan) return Remedy{pulled, outcome.best_arena};
  } catch (const Error& error) {
    // The user did not ask for these options, so a plan that they rule out is no fault.
    if (error.code() != Code::pin_collision && error.code() != Code::strategy_limit) throw;
  }
  return std::nullopt;
}

std::vector<Remedy> find_remedies(std::span<const Graph> graphs, const PlanOptions& options,
                                  std::span<const OptionId> settled) {
  const std::vector<Lever> levers = open_levers(graphs, options, settled);
  if (levers.empty()) return {};
  PlanOptions quiet = without_notes(options);
  // Each try with reruns is a whole search.
  quiet.effort = std::min(options.effort, options.recompute ? 0.1 : 1.0);
  // There are up to seven tries, and the user has already waited for the whole limit.
  if (options.time_limit)
    quiet.time_limit = std::min(*options.time_limit / 7, std::chrono::duration<double>(1));
  quiet.on_progress = nullptr;

  // If all of them together fail, fewer are not worth the time.
  const unsigned all = (1U << levers.size()) - 1;
  const std::optional<Remedy> with_all = try_levers(graphs, quiet, levers, all);
  if (!with_all) return {};
  for (int count = 1; count < std::ssize(levers); ++count) {
    std::vector<Remedy> remedies;
    for (unsigned chosen = 1; chosen < all; ++chosen) {
      if (std::popcount(chosen) != count) continue;
      if (auto remedy = try_levers(graphs, quiet, levers, chosen)) remedies.push_back(*remedy);
    }
    if (!remedies.empty()) return remedies;
  }
  return {*with_all};
}

/// Takes tensors or buffers.
template <class Part>
void raise_to_highest(Advice::Pin& highest, std::span<const Part> parts, Bytes alignment) {
  for (const Part& part : parts) {
    if (!part.offset) continue;
    const Bytes end = *part.offset + align_up(part.bytes, alignment);
    if (end > highest.end) highest = {part.name, *part.offset, end};
  }
}

}  // namespace

Advice advise(std::span<const Graph> graphs, const PlanOptions& options,
              std::span<const OptionId> settled) {
  Advice advice{.strategy_searches = find_strategy(options.strategy).searches(),
                .may_recompute = options.recompute};
  const Bytes alignment = assumptions_for(graphs, options).alignment;
  std::set<std::pair<std::string_view, std::string_view>> dynamic;
  for (const Graph& graph : graphs) {
    raise_to_highest(advice.highest_pin, graph.tensors(), alignment);
    for (const std::string& name : origin_of(graph).dynamic) dynamic.emplace(graph.name(), name);
  }
  advice.caveat.dynamic_tensors = dynamic.size();
  if (advice.highest_pin.end <= options.capacity.value_or(max_bytes)) {
    advice.remedies = find_remedies(graphs, options, settled);
  }
  return advice;
}

Advice advise(const Problem& problem, const PlanOptions& options) {
  Advice advice{.caveat = {.ignores_gaps = detail::ProblemData::of(problem).ignores_gaps},
                .strategy_searches = find_strategy(options.strategy).searches()};
  raise_to_highest(advice.highest_pin, problem.buffers(), options.alignment.value_or(1));
  return advice;
}

}  // namespace memplan
