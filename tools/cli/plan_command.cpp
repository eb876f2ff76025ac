#include <utility>

#include "api/planning.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/search_monitor.hpp"
#include "formats/c_header.hpp"
#include "model/messages.hpp"
#include "report/summary.hpp"
#include "text/files.hpp"

namespace memplan::cli {
namespace {

enum class PlanFile : std::uint8_t { none, json, csv, c_header };

PlanFile choose_plan_file(const Arguments& arguments, const Inputs& input) {
  if (!arguments.output) return PlanFile::none;
  const std::string name = arguments.output->string();
  const std::string extension = lower_case(arguments.output->extension().string());
  if (extension != ".json" && extension != ".csv" && extension != ".h") {
    fail_at({name},
            "a plan is written as .json or .h, as .csv for a CSV input, or into a .tflite model; "
            "change the extension");
  }
  if (extension == ".csv" && !std::holds_alternative<LifetimeCsv>(input)) {
    fail_at({name}, "only a CSV input is written back as CSV; use .json for a graph's plan");
  }
  check_output_path(*arguments.output, arguments);
  if (extension == ".h") return PlanFile::c_header;
  return extension == ".csv" ? PlanFile::csv : PlanFile::json;
}

Outcome plan_or_pack(const Inputs& input, const Arguments& arguments, const PlanOptions& options) {
  if (const auto* graphs = std::get_if<std::vector<Graph>>(&input)) {
    if (arguments.load.in_place_ops &&
        assumptions_for(*graphs, arguments.planning).aliasing != Aliasing::all) {
      print_note("--inplace-ops has no effect without --alias all");
    }
    return plan(*graphs, options);
  }
  if (const auto* table = std::get_if<LifetimeCsv>(&input)) {
    if (options.aliasing || options.input_policy || options.order != OrderPolicy::given) {
      print_note("--alias, --inputs and --order have no effect on a table of lifetimes");
    }
    return pack(table->problem, options);
  }
  fail_at({arguments.files.front().string()},
          "this is a plan already; give its graph, or use 'memplan run' or 'memplan verify'");
}

}  // namespace

void check_output_path(const std::filesystem::path& output, const Arguments& arguments) {
  std::error_code absent;
  for (const std::filesystem::path& input : arguments.files) {
    if (!std::filesystem::equivalent(output, input, absent)) continue;
    fail_at({output.string()}, "the output would replace its own input; choose another name");
  }
  const OutputFile can_be_written(output);
}

Outcome plan_input(const Inputs& input, const Arguments& arguments) {
  SearchMonitor monitor;
  PlanOptions options = arguments.planning;
  options.on_progress = [&](const Progress& progress) { return monitor.report(progress); };
  Outcome outcome = plan_or_pack(input, arguments, options);
  if (SearchMonitor::was_interrupted())
    print_note("the search was interrupted; this is its best so far");
  return outcome;
}

ExitStatus report_no_fit(const Outcome& outcome, const Arguments& arguments) {
  const std::filesystem::path& hungriest =
      arguments.files[outcome.peak.graph / arguments.buckets.size()];
  print_error(located({hungriest.string()},
                      explain_no_fit(outcome, arguments.planning.capacity.value_or(0))));
  return outcome.fit == Fit::impossible ? ExitStatus::cannot_fit : ExitStatus::no_fit_found;
}

void print_summary(const Inputs& input, const Outcome& outcome, const Arguments& arguments) {
  if (arguments.format == OutputFormat::csv) {
    print_result(summary_csv(outcome));
    return;
  }
  std::optional<Bytes> bound_in_place;
  const auto* graphs = std::get_if<std::vector<Graph>>(&input);
  if (graphs != nullptr && graphs->size() == 1 && !arguments.planning.aliasing &&
      arguments.planning.order == OrderPolicy::given) {
    AnalysisOptions assumed = assumptions_for(*graphs, arguments.planning);
    if (std::exchange(assumed.aliasing, Aliasing::all) != Aliasing::all) {
      bound_in_place = lower_bound_of(graphs->front(), assumed);
    }
  }
  const auto summary = arguments.format == OutputFormat::json ? summary_json : summary_text;
  print_result(summary(outcome, bound_in_place));
}

ExitStatus plan_command(const Arguments& arguments) {
  if (arguments.output && lower_case(arguments.output->extension().string()) == ".tflite") {
    return plan_into_tflite(arguments, *arguments.output);
  }
  const Inputs input = load_inputs(arguments.files, arguments.load, arguments.buckets);
  const PlanFile plan_file = choose_plan_file(arguments, input);
  const Outcome outcome = plan_input(input, arguments);
  if (!outcome.plan) return report_no_fit(outcome, arguments);

  // The file comes last, so that no plan is written unless the status is 0.
  print_summary(input, outcome, arguments);
  const std::filesystem::path output = arguments.output.value_or("");
  if (plan_file == PlanFile::json) save_plan(*outcome.plan, output);
  if (plan_file == PlanFile::c_header) write_c_header(*outcome.plan, output);
  if (plan_file == PlanFile::csv)
    write_offset_csv(std::get<LifetimeCsv>(input), *outcome.plan, output);
  return ExitStatus::done;
}

}  // namespace memplan::cli
