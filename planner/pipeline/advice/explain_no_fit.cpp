#include <algorithm>
#include <set>

#include "base/arithmetic.hpp"
#include "base/diagnostics.hpp"
#include "export/no_fit.hpp"
#include "memplan/advise.hpp"
#include "model/assumptions.hpp"
#include "model/graph_data.hpp"
#include "model/problem_data.hpp"
#include "pack/strategies.hpp"
#include "pipeline/advice/fitting.hpp"
#include "schedule/storage_map.hpp"

namespace memplan {
namespace {

/// Beyond this, even a brief search for reruns keeps the caller waiting for many seconds.
constexpr std::size_t most_operators_to_recompute = 50'000;

/// The caller asked for a plan and has waited for it, so these tries are kept short.
PlanOptions briefly(PlanOptions options, bool recomputes) {
  constexpr int usual_tries = 8;
  options.effort = std::min(options.effort, recomputes ? 0.1 : 1.0);
  if (auto& limit = options.time_limit)
    limit = std::min(*limit / usual_tries, std::chrono::duration<double>(1));
  options.on_progress = nullptr;
  return options;
}

bool is_quick_to_recompute(const Input& input) {
  std::size_t operators = 0;
  if (const auto* graphs = std::get_if<std::vector<Graph>>(&input)) {
    for (const Graph& graph : *graphs) operators += graph.operators().size();
  }
  return operators <= most_operators_to_recompute;
}

/// Every lever that fits alone, since an executor may be able to take only one. Or else one set.
std::vector<Lever> find_remedies(const Question& asked) {
  const std::vector<Lever> free = free_levers(asked);
  // The files are read again only if a lever needs that.
  const InputReader read = asked.files != nullptr ? input_reader(*asked.files) : nullptr;

  const PlanOptions short_tries = briefly(asked.options, asked.options.recompute);
  const Question question{asked.input, asked.files, short_tries, asked.settled};
  LeverTrials trials(question, read);
  std::vector<Lever> remedies;
  const auto keep = [&](const std::optional<Lever>& fitting) {
    if (fitting) remedies.push_back(*fitting);
  };
  for (const Lever& lever : free) keep(trials.fit(lever));
  if (remedies.empty()) keep(fit_together(free, trials));
  if (!remedies.empty() || !is_quick_to_recompute(asked.input)) return remedies;

  const PlanOptions shorter_tries = briefly(asked.options, true);
  const Question with_reruns{asked.input, asked.files, shorter_tries, asked.settled};
  LeverTrials rerun_trials(with_reruns, read);
  keep(fit_by_recomputing(with_reruns, free, rerun_trials));
  return remedies;
}

/// Takes tensors or buffers.
template <class Part>
void raise_to_highest(Misfit::Pin& highest, std::span<const Part> parts, Bytes alignment) {
  for (const Part& part : parts) {
    if (!part.offset) continue;
    const Bytes end = *part.offset + align_up(part.bytes, alignment);
    if (end > highest.end) highest = {part.name, *part.offset, end};
  }
}

std::optional<std::string> largest_updated_result(const Graph& graph, const Peak& peak) {
  const StorageMap storages(graph);
  std::set<std::string_view> updated;
  for (const Operator& op : graph.operators()) {
    for (const TensorId id : op.updates) {
      const Tensor& storage = graph[storages.storage(id)];
      if (storage.kind == TensorKind::transient) updated.insert(storage.name);
    }
  }
  for (const TensorId input : graph.inputs()) updated.erase(graph[input].name);
  for (const Peak::Resident& resident : peak.residents) {
    if (updated.contains(resident.name)) return resident.name;
  }
  return std::nullopt;
}

Misfit misfit_of(std::span<const Graph> graphs, const PlanOptions& options) {
  Misfit misfit{.may_recompute = options.recompute};
  const Bytes alignment = assumptions_for(graphs, options).alignment;
  std::set<std::pair<std::string_view, std::string_view>> dynamic;
  for (const Graph& graph : graphs) {
    raise_to_highest(misfit.highest_pin, graph.tensors(), alignment);
    for (const std::string& name : origin_of(graph).dynamic) dynamic.emplace(graph.name(), name);
  }
  misfit.caveat.dynamic_tensors = dynamic.size();
  return misfit;
}

Misfit misfit_of(const Problem& problem, const PlanOptions& options) {
  Misfit misfit{.caveat = {.ignores_gaps = detail::ProblemData::of(problem).ignores_gaps}};
  raise_to_highest(misfit.highest_pin, problem.buffers(), options.alignment.value_or(1));
  return misfit;
}

Diagnostic explain_misfit(const Question& question, const Outcome& outcome) {
  if (outcome.plan) throw Error("this outcome has a plan, so there is no misfit to explain");
  const PlanOptions& options = question.options;
  const auto* graphs = std::get_if<std::vector<Graph>>(&question.input);
  Misfit misfit = graphs != nullptr ? misfit_of(*graphs, options)
                                    : misfit_of(std::get<Problem>(question.input), options);
  if (misfit.may_recompute && graphs != nullptr)
    misfit.updated_at_peak = largest_updated_result(graphs->at(outcome.peak.graph), outcome.peak);
  misfit.strategy_searches = find_strategy(options.strategy).searches();
  if (misfit.highest_pin.end <= options.capacity.value_or(max_bytes)) {
    misfit.remedies = find_remedies(question);
  }

  Diagnostic why =
      diagnose({}, no_fit_text(question.input, outcome, options, misfit), Code::does_not_fit);
  why.source = graphs != nullptr ? graphs->at(outcome.peak.graph).source()
                                 : std::get<Problem>(question.input).source();
  for (const Peak::Resident& resident : outcome.peak.residents)
    why.tensors.push_back(resident.name);
  return why;
}

}  // namespace

Diagnostic explain_no_fit(const Input& input, const PlanOptions& options, const Outcome& outcome,
                          std::span<const OptionId> settled) {
  return explain_misfit({input, nullptr, options, settled}, outcome);
}

Diagnostic explain_no_fit(const InputFiles& files, const Input& input, const PlanOptions& options,
                          const Outcome& outcome, std::span<const OptionId> settled) {
  return explain_misfit({input, if_readable_again(files), options, settled}, outcome);
}

}  // namespace memplan
