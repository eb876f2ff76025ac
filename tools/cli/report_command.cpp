#include <fmt/core.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/messages.hpp"
#include "report/html.hpp"
#include "report/svg.hpp"
#include "text/files.hpp"

namespace memplan::cli {
namespace {

enum class ReportFile : std::uint8_t { page, picture };

ReportFile choose_report_file(const std::filesystem::path& output) {
  const std::string extension = lower_case(output.extension().string());
  if (extension == ".html") return ReportFile::page;
  if (extension == ".svg") return ReportFile::picture;
  fail_at({output.string()}, "a report is written as .html or .svg; change the extension");
}

void write_report(const Plan& plan, ReportFile kind, const std::filesystem::path& output) {
  if (kind == ReportFile::picture && plan.graphs().size() > 1) {
    print_note(fmt::format("the picture shows the hungriest of {} graphs; a page has them all",
                           plan.graphs().size()));
  }
  const std::array plans = {LabelledPlan{plan.strategy(), plan}};
  write_file(output, kind == ReportFile::page ? report_html(plans) : report_svg(plan));
}

}  // namespace

ExitStatus report_command(const Arguments& arguments) {
  const std::filesystem::path output = arguments.output.value_or("");
  const ReportFile kind = choose_report_file(output);
  check_output_path(output, arguments);

  const Inputs input = load_inputs(arguments.files, arguments.load, arguments.buckets);
  if (const auto* stored = std::get_if<Plan>(&input)) {
    refuse_planning_flags(arguments);
    write_report(*stored, kind, output);
    return ExitStatus::done;
  }

  const Outcome outcome = plan_input(input, arguments);
  if (!outcome.plan) return report_no_fit(outcome, arguments);
  print_summary(input, outcome, arguments);
  write_report(*outcome.plan, kind, output);
  return ExitStatus::done;
}

}  // namespace memplan::cli
