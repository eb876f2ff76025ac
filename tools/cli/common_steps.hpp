#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "cli/commands.hpp"

// What several commands do alike.
namespace memplan::cli {

[[noreturn]] void fail_about(const std::filesystem::path& file, std::string_view message);

/// Throws `Error` if an output cannot be written or is an input, and `remedy` if it has none of
/// these formats. Call it before any long work.
void check_outputs(const Arguments& arguments, std::initializer_list<FileFormat> formats,
                   std::string_view remedy);

/// For an input that is a finished plan: throws `Error` if a flag would have changed it.
void refuse_planning_flags(const Arguments& arguments);

void note_idle_flags(const Input& input, const Arguments& arguments);

/// Plans a graph or packs a table as the flags say, showing progress and heeding Ctrl-C.
[[nodiscard]] Outcome plan_watched(const Input& input, const Arguments& arguments);

/// Prints why an outcome has no plan, and then the hint.
[[nodiscard]] ExitStatus report_no_fit(const Diagnostic& why, const Outcome& outcome,
                                       std::string_view hint = {});

/// The same, for the input that the arguments' files give. No remedy changes a flag that was given.
[[nodiscard]] ExitStatus report_no_fit(const Input& input, const Outcome& outcome,
                                       const Arguments& arguments);

void print_summary(const Input& input, const Outcome& outcome, const Arguments& arguments);

/// `save_as`, with a note if a picture leaves graphs out.
void write_plan(const Plan& plan, const std::filesystem::path& output);

}  // namespace memplan::cli
