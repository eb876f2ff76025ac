#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "c_api/options.hpp"
#include "memplan/fit.hpp"
#include "memplan/report.hpp"

using namespace memplan;
using namespace memplan::c_api;

namespace {

/// A search is too long to throw away over a bad argument.
PlanOptions checked_options(const memplan_plan_options* given, memplan_outcome* report) {
  if (report != nullptr) static_cast<void>(checked_struct_size(report, "outcome"));
  return plan_options_of(given);
}

/// Returns the new plan, or null if none fits.
memplan_plan* hand_over(const Input& input, const PlanOptions& options, const Outcome& outcome,
                        memplan_outcome* report) {
  if (report != nullptr) {
    write_struct({.lower_bound = outcome.lower_bound,
                  .best_arena = outcome.best_arena,
                  .fit = static_cast<std::uint32_t>(outcome.fit),
                  .peak_graph = static_cast<std::uint32_t>(outcome.peak.graph),
                  .peak_time = outcome.peak.time,
                  .peak_bytes = outcome.peak.bytes,
                  .packing_bound = outcome.packing_bound},
                 report, "outcome");
  }
  if (outcome.plan) return new memplan_plan(*outcome.plan);
  if (options.on_note) options.on_note(explain_no_fit(input, options, outcome).message);
  return nullptr;
}

memplan_plan* run_planner(const Input& input, const memplan_plan_options* given,
                          memplan_outcome* report) {
  const PlanOptions options = checked_options(given, report);
  return hand_over(input, options, plan_input(input, options), report);
}

}  // namespace

memplan_status memplan_plan_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                   const memplan_plan_options* options, memplan_plan** plan,
                                   memplan_outcome* outcome, memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(plan, "plan");
    result = run_planner(graphs_of(graphs, graph_count), options, outcome);
  });
}

memplan_status memplan_fit_dim(const char* const* paths, uint64_t path_count, const char* dim,
                               const memplan_load_options* loading,
                               const memplan_plan_options* planning, uint64_t* value,
                               memplan_plan** plan, memplan_outcome* outcome,
                               memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(plan, "plan");
    uint64_t& largest = required(value, "value");
    const PlanOptions options = checked_options(planning, outcome);
    InputFiles files{.options = load_options_of(loading)};
    for (const std::string& path : texts_of(paths, path_count, "paths"))
      files.files.emplace_back(path);
    const Fitted fitted = fit_dim(files, required_text(dim, "dim"), options);
    largest = fitted.outcome.fitted_dim.value_or(FittedDim()).value;
    result = hand_over(fitted.input, options, fitted.outcome, outcome);
  });
}

memplan_status memplan_pack_problem(const memplan_problem* problem,
                                    const memplan_plan_options* options, memplan_plan** plan,
                                    memplan_outcome* outcome, memplan_error** error) {
  return guarded(error, [&] {
    memplan_plan*& result = cleared(plan, "plan");
    result = run_planner(required(problem, "problem").value, options, outcome);
  });
}

memplan_status memplan_plan_find_placement(const memplan_plan* plan, uint32_t graph_index,
                                           const memplan_graph* graph, uint32_t tensor,
                                           memplan_placement_id* id, memplan_error** error) {
  return guarded(error, [&] {
    memplan_placement_id& result = required(id, "id");
    const Graph& planned = required(graph, "graph").value;
    check_below(graph_index, required(plan, "plan").graphs.size(), "graph_index");
    check_below(tensor, planned.tensors().size(), "tensor");
    const auto found = find_placement(plan->value, planned, TensorId{tensor}, graph_index);
    if (!found) throw NoSuchTensor(planned.name(), planned[TensorId{tensor}].name);
    result = static_cast<memplan_placement_id>(*found);
  });
}
