#pragma once

#include <cstdint>

#include "api/buckets.hpp"
#include "cli/arguments.hpp"

namespace memplan::cli {

enum class ExitStatus : std::uint8_t {
  done = 0,
  wrong_plan = 1,
  bad_input = 2,
  cannot_fit = 3,
  no_fit_found = 4,
  device_failure = 5,
};

[[nodiscard]] ExitStatus plan_command(const Arguments& arguments);
[[nodiscard]] ExitStatus compare_command(const Arguments& arguments);
[[nodiscard]] ExitStatus verify_command(const Arguments& arguments);
[[nodiscard]] ExitStatus run_command(const Arguments& arguments);
[[nodiscard]] ExitStatus report_command(const Arguments& arguments);
[[nodiscard]] ExitStatus convert_command(const Arguments& arguments);
[[nodiscard]] ExitStatus devices_command(const Arguments& arguments);

/// `plan` with a .tflite output: writes the model back with its plan, for TFLite Micro.
[[nodiscard]] ExitStatus plan_into_tflite(Arguments arguments, const std::filesystem::path& output);

/// Throws `Error` if the file cannot be written or is an input. Call it before any long work.
void check_output_path(const std::filesystem::path& output, const Arguments& arguments);

/// For an input that is a finished plan: throws `Error` if a flag would have changed it.
void refuse_planning_flags(const Arguments& arguments);

/// Plans a graph or packs a table, as the flags say.
[[nodiscard]] Outcome plan_input(const Inputs& input, const Arguments& arguments);

/// Explains an outcome that has no plan.
[[nodiscard]] ExitStatus report_no_fit(const Outcome& outcome, const Arguments& arguments);

void print_summary(const Inputs& input, const Outcome& outcome, const Arguments& arguments);

}  // namespace memplan::cli
