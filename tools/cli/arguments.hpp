#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "memplan/model.hpp"
#include "memplan/report.hpp"

namespace memplan::cli {

enum class Command : std::uint8_t { plan, advise, compare, verify, run, report, convert, devices };

struct Arguments {
  Command command = Command::plan;
  InputFiles inputs;
  std::vector<std::filesystem::path> outputs;
  TextFormat format = TextFormat::text;
  std::string device = "auto";
  PlanOptions planning;
  /// The load and plan options that a flag gave.
  std::vector<OptionId> given;
  /// The dimension that `plan` is to make as large as fits, or empty.
  std::string fit;
  /// For `advise`: the inputs and the flags that `plan` would take, as they were typed.
  std::vector<std::string> planning_words;
  /// For `advise`: the levers that it is to leave alone.
  std::vector<OptionId> ruled_out;
  // For `compare`.
  std::vector<std::string> strategies;
  std::string baseline;
  bool is_shared = false;

  [[nodiscard]] const std::filesystem::path& first_path() const {
    return inputs.files.front().path;
  }
};

/// Returns nothing after printing help or the version. Throws `Error` for bad usage.
[[nodiscard]] std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace memplan::cli
