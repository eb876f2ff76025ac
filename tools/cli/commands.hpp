#pragma once

#include <cstdint>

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
[[nodiscard]] ExitStatus advise_command(const Arguments& arguments);
[[nodiscard]] ExitStatus compare_command(const Arguments& arguments);
[[nodiscard]] ExitStatus verify_command(const Arguments& arguments);
[[nodiscard]] ExitStatus run_command(const Arguments& arguments);
[[nodiscard]] ExitStatus report_command(const Arguments& arguments);
[[nodiscard]] ExitStatus convert_command(const Arguments& arguments);
[[nodiscard]] ExitStatus devices_command(const Arguments& arguments);

}  // namespace memplan::cli
