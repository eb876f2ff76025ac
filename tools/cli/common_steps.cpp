#include "cli/common_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/search_monitor.hpp"
#include "common/flags.hpp"
#include "memplan/advise.hpp"

namespace memplan::cli {

void fail_about(const std::filesystem::path& file, std::string_view message) {
  throw Error(about_file(file.string(), message));
}

void check_outputs(const Arguments& arguments, std::initializer_list<FileFormat> formats,
                   std::string_view remedy) {
  for (const std::filesystem::path& output : arguments.outputs) {
    if (std::ranges::count(formats, output_format(output)) == 0) fail_about(output, remedy);
    std::error_code absent;
    for (const InputFile& input : arguments.inputs.files) {
      if (!std::filesystem::equivalent(output, input.path, absent)) continue;
      fail_about(output, "the output would replace its own input; choose another name");
    }
    check_writable(output);
  }
}

void refuse_planning_flags(const Arguments& arguments) {
  if (arguments.given.empty()) return;
  fail_about(arguments.first_path(),
             fmt::format("this is a finished plan, which {} cannot change; drop the flag, or give "
                         "the plan's input",
                         flag_of(arguments.given.front())));
}

void note_idle_flags(const Input& input, const Arguments& arguments) {
  for (const Diagnostic& note : idle_options(input, arguments.planning, arguments.given)) {
    print_library_note(note);
  }
}

Outcome plan_watched(const Input& input, const Arguments& arguments) {
  note_idle_flags(input, arguments);
  SearchMonitor monitor;
  PlanOptions options = arguments.planning;
  options.on_progress = [&](const Progress& progress) { return monitor.report(progress); };
  Outcome outcome = plan_input(input, options);
  if (SearchMonitor::was_interrupted()) {
    print_note("the search was interrupted; this is the best plan that it had found");
  }
  return outcome;
}

ExitStatus report_no_fit(const Diagnostic& why, const Outcome& outcome, std::string_view hint) {
  print_error(about_file(why.source, with_flags(why)) + std::string(hint));
  return outcome.fit == Fit::impossible ? ExitStatus::cannot_fit : ExitStatus::no_fit_found;
}

ExitStatus report_no_fit(const Input& input, const Outcome& outcome, const Arguments& arguments) {
  const Diagnostic why =
      explain_no_fit(arguments.inputs, input, arguments.planning, outcome, arguments.given);
  const bool is_table = std::holds_alternative<Problem>(input);
  return report_no_fit(why, outcome,
                       is_table ? "" : "'memplan advise' measures what each option saves.");
}

void print_summary(const Input& input, const Outcome& outcome, const Arguments& arguments) {
  print_result(summary(input, arguments.planning, outcome, arguments.format, flag_spelling));
}

void write_plan(const Plan& plan, const std::filesystem::path& output) {
  if (output_format(output) == FileFormat::svg && plan.graphs().size() > 1) {
    print_note(
        fmt::format("of the {} graphs, the picture shows only the one with the highest peak; write "
                    "an .html page to see them all",
                    plan.graphs().size()));
  }
  save_as(plan, output);
}

}  // namespace memplan::cli
