#include <memory>
#include <utility>

#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "c_api/options.hpp"
#include "memplan/compare.hpp"

using namespace memplan;
using namespace memplan::c_api;

struct memplan_comparison {
  /// What C borrows of a trial. Either may be null.
  struct TrialHandles {
    std::unique_ptr<memplan_plan> plan;
    std::unique_ptr<memplan_error> error;
  };

  explicit memplan_comparison(Comparison done) : value(std::move(done)) {
    for (const Trial& trial : value.trials) {
      TrialHandles& handles = trials.emplace_back();
      if (trial.plan) handles.plan = std::make_unique<memplan_plan>(*trial.plan);
      if (trial.error) handles.error = std::make_unique<memplan_error>(*trial.error);
    }
  }

  Comparison value;
  std::vector<TrialHandles> trials;
};

namespace {

memplan_comparison* run_comparison(const Input& input, const memplan_compare_options* options) {
  const memplan_compare_options given = read_options(options);
  CompareOptions converted{.baseline = text(given.baseline),
                           .planning = plan_options_of(given.planning),
                           .label = text(given.label)};
  if (given.strategy_count > 0) {
    converted.strategies = texts_of(given.strategies, given.strategy_count, "strategies");
  }
  return new memplan_comparison(compare(input, converted));
}

std::string exported(const Comparison& comparison, std::uint32_t format) {
  check_below(format, MEMPLAN_FORMAT_HTML + 1, "format");
  if (format == MEMPLAN_FORMAT_JSON) return comparison_json({&comparison, 1});
  if (format == MEMPLAN_FORMAT_CSV) return comparison_csv({&comparison, 1});
  return format == MEMPLAN_FORMAT_HTML ? comparison_html(comparison) : comparison_text(comparison);
}

}  // namespace

memplan_status memplan_compare_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                      const memplan_compare_options* options,
                                      memplan_comparison** comparison, memplan_error** error) {
  return guarded(error, [&] {
    memplan_comparison*& result = cleared(comparison, "comparison");
    result = run_comparison(graphs_of(graphs, graph_count), options);
  });
}

memplan_status memplan_compare_problem(const memplan_problem* problem,
                                       const memplan_compare_options* options,
                                       memplan_comparison** comparison, memplan_error** error) {
  return guarded(error, [&] {
    memplan_comparison*& result = cleared(comparison, "comparison");
    result = run_comparison(required(problem, "problem").value, options);
  });
}

void memplan_comparison_destroy(memplan_comparison* comparison) { delete comparison; }

memplan_status memplan_comparison_get_info(const memplan_comparison* comparison,
                                           memplan_comparison_info* info, memplan_error** error) {
  return guarded(error, [&] {
    const Comparison& value = required(comparison, "comparison").value;
    write_struct({.lower_bound = value.lower_bound,
                  .trial_count = value.trials.size(),
                  .traffic_bound = value.traffic_bound.value_or(0)},
                 info, "info");
  });
}

memplan_status memplan_comparison_get_trial(const memplan_comparison* comparison, uint64_t index,
                                            memplan_trial_info* info, memplan_error** error) {
  return guarded(error, [&] {
    check_below(index, required(comparison, "comparison").trials.size(), "index");
    const Trial& trial = comparison->value.trials[index];
    write_struct({.strategy = trial.strategy.c_str(),
                  .plan = comparison->trials[index].plan.get(),
                  .error = comparison->trials[index].error.get(),
                  .seconds = trial.seconds},
                 info, "info");
  });
}

memplan_status memplan_comparison_export(const memplan_comparison* comparison, uint32_t format,
                                         memplan_bytes** bytes, memplan_error** error) {
  return guarded(error, [&] {
    memplan_bytes*& result = cleared(bytes, "bytes");
    result = new memplan_bytes{exported(required(comparison, "comparison").value, format)};
  });
}

const char* memplan_strategy_name(uint64_t index) {
  const char* name = nullptr;
  const memplan_status status = guarded(nullptr, [&] {
    static const std::vector<std::string> names = memplan::strategy_names();
    if (index < names.size()) name = names[index].c_str();
  });
  return status == MEMPLAN_OK ? name : nullptr;
}
