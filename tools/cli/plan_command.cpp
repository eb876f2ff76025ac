#include <algorithm>

#include "cli/commands.hpp"
#include "cli/common_steps.hpp"
#include "cli/console.hpp"
#include "memplan/fit.hpp"
#include "memplan/tflite_micro.hpp"

namespace memplan::cli {
namespace {

/// Null if no output has that format.
const std::filesystem::path* find_output(const Arguments& arguments, FileFormat format) {
  const auto found = std::ranges::find(arguments.outputs, format, output_format);
  return found == arguments.outputs.end() ? nullptr : &*found;
}

/// With --fit or for TFLite Micro, the input is not what reading its files again would give.
ExitStatus explain_outcome(const Input& input, const Outcome& outcome, bool is_for_micro,
                           const Arguments& arguments) {
  if (!is_for_micro && arguments.fit.empty()) return report_no_fit(input, outcome, arguments);
  const bool may_overlap = is_for_micro && arguments.inputs.options.overlap_ops.empty();
  return report_no_fit(
      explain_no_fit(input, arguments.planning, outcome, arguments.given), outcome,
      may_overlap ? "--overlap-ops may make it fit. 'memplan advise', without -o, measures that."
                  : "");
}

/// `micro` is given if the plan is for TFLite Micro.
ExitStatus write_outcome(const Input& input, const Outcome& outcome, const MicroModel* micro,
                         const Arguments& arguments) {
  if (!outcome.plan) return explain_outcome(input, outcome, micro != nullptr, arguments);
  const std::string planned_model = micro != nullptr ? micro->with_plan(*outcome.plan) : "";
  if (const auto note = micro != nullptr ? micro->note_if_no_gain(*outcome.plan) : std::nullopt)
    print_library_note(*note);

  // The files come last, so that no other failure leaves one behind.
  print_summary(input, outcome, arguments);
  for (const std::filesystem::path& output : arguments.outputs) {
    if (output_format(output) == FileFormat::tflite) {
      write_file(output, planned_model);
    } else if (output_format(output) == FileFormat::csv) {
      save_offsets(std::get<Problem>(input), *outcome.plan, output);
    } else {
      write_plan(*outcome.plan, output);
    }
  }
  return ExitStatus::done;
}

void refuse_table_output(const Arguments& arguments) {
  if (const std::filesystem::path* table = find_output(arguments, FileFormat::csv)) {
    fail_about(*table,
               "only a CSV input is written back as CSV; use .json for a graph's plan, or "
               "'memplan convert' for its lifetimes");
  }
}

ExitStatus plan_and_write(const Input& input, const MicroModel* micro, const Arguments& arguments) {
  if (!std::holds_alternative<Problem>(input)) refuse_table_output(arguments);
  return write_outcome(input, plan_watched(input, arguments), micro, arguments);
}

ExitStatus fit_and_write(const Arguments& arguments) {
  refuse_table_output(arguments);
  if (const std::filesystem::path* model = find_output(arguments, FileFormat::tflite)) {
    fail_about(*model, "TFLite Micro runs a model only at the shapes that it records; drop --fit");
  }
  const Fitted fitted = fit_dim(arguments.inputs, arguments.fit, arguments.planning);
  note_idle_flags(fitted.input, arguments);
  return write_outcome(fitted.input, fitted.outcome, nullptr, arguments);
}

ExitStatus plan_for_micro(Arguments arguments, const std::filesystem::path& output) {
  const InputFiles& inputs = arguments.inputs;
  if (inputs.files.size() != 1 || input_format(arguments.first_path()) != FileFormat::tflite) {
    fail_about(output,
               "a plan is embedded in the TFLite model that it is for; give one .tflite input, or "
               "write the plan as .json");
  }
  LoadOptions load = inputs.options;
  load.dims = inputs.buckets.front().dims;
  load.domain.ranges = inputs.buckets.front().domain.ranges;
  load.domain.derived = inputs.buckets.front().domain.derived;
  load.shapes = inputs.buckets.front().shapes;
  const MicroModel model(inputs.files.front(), load, arguments.planning);
  if (find_output(arguments, FileFormat::json) != nullptr) {
    print_note(
        "the .json describes the plan that is embedded; to verify it, give the planned model "
        "alone");
  }
  arguments.planning = model.options();
  // The interpreter runs each operator once, in the file's order.
  arguments.given.insert(arguments.given.end(), {OptionId::order, OptionId::recompute});
  return plan_and_write(std::vector{model.graph()}, &model, arguments);
}

}  // namespace

ExitStatus plan_command(const Arguments& arguments) {
  using enum FileFormat;
  check_outputs(arguments, {json, c_header, csv, tflite, html, svg},
                "a plan is written as .json or .h, as .csv for a CSV input, into a .tflite model, "
                "or drawn as .html or .svg; change the extension");
  if (std::ranges::count(arguments.given, OptionId::fit) > 0) return fit_and_write(arguments);
  if (const auto* model = find_output(arguments, tflite)) return plan_for_micro(arguments, *model);
  return plan_and_write(load_input(arguments.inputs), nullptr, arguments);
}

}  // namespace memplan::cli
