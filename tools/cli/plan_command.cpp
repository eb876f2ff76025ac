#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/messages.hpp"
#include "report/summary.hpp"
#include "text/files.hpp"

namespace memplan::cli {
namespace {

enum class PlanFile : std::uint8_t { none, json, csv };

/// Settled before planning, which may take a while.
PlanFile choose_plan_file(const Arguments& arguments, const Input& input) {
  if (!arguments.output) return PlanFile::none;
  const std::string name = arguments.output->string();
  const std::string extension = lower_case(arguments.output->extension().string());
  if (extension != ".json" && extension != ".csv") {
    fail_at({name}, "a plan is written as .json, or as .csv for a CSV input; change the extension");
  }
  if (extension == ".csv" && !std::holds_alternative<LifetimeCsv>(input)) {
    fail_at({name}, "only a CSV input is written back as CSV; use .json for a graph's plan");
  }
  std::error_code absent;
  if (std::filesystem::equivalent(*arguments.output, arguments.files.front(), absent)) {
    fail_at({name}, "the plan would replace its own input; choose another name");
  }
  const OutputFile can_be_written(*arguments.output);
  return extension == ".csv" ? PlanFile::csv : PlanFile::json;
}

}  // namespace

Outcome plan_input(const Input& input, const Arguments& arguments) {
  if (const auto* graph = std::get_if<Graph>(&input)) return plan(*graph, arguments.planning);
  if (const auto* table = std::get_if<LifetimeCsv>(&input)) {
    if (arguments.planning.aliasing || arguments.planning.input_policy) {
      print_note("--alias and --inputs have no effect on a table of lifetimes");
    }
    return pack(table->problem, arguments.planning);
  }
  fail_at({arguments.files.front().string()},
          "this is a plan already; give its graph, or use 'memplan run' or 'memplan verify'");
}

ExitStatus report_no_fit(const Outcome& outcome, const Arguments& arguments) {
  print_error(located({arguments.files.front().string()},
                      explain_no_fit(outcome, arguments.planning.capacity.value_or(0))));
  return outcome.fit == Fit::impossible ? ExitStatus::cannot_fit : ExitStatus::no_fit_found;
}

void print_summary(const Outcome& outcome, OutputFormat format) {
  if (format == OutputFormat::text) print_result(summary_text(outcome));
  if (format == OutputFormat::json) print_result(summary_json(outcome));
  if (format == OutputFormat::csv) print_result(summary_csv(outcome));
}

ExitStatus plan_command(const Arguments& arguments) {
  const Input input = load_input(arguments.files.front(), arguments.load);
  const PlanFile plan_file = choose_plan_file(arguments, input);
  const Outcome outcome = plan_input(input, arguments);
  if (!outcome.plan) return report_no_fit(outcome, arguments);

  // The file comes last, so that no plan is written unless the status is 0.
  print_summary(outcome, arguments.format);
  const std::filesystem::path output = arguments.output.value_or("");
  if (plan_file == PlanFile::json) save_plan(*outcome.plan, output);
  if (plan_file == PlanFile::csv)
    write_offset_csv(std::get<LifetimeCsv>(input), *outcome.plan, output);
  return ExitStatus::done;
}

}  // namespace memplan::cli
