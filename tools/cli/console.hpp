#pragma once

#include <string>
#include <string_view>

#include "memplan/diagnostic.hpp"

namespace memplan::cli {

/// Results go to standard output. Throws `Error` if they cannot be written.
void print_result(std::string_view text);

// Messages go to standard error.
void print_note(const std::string& message);
void print_library_note(const Diagnostic& note);
void print_error(std::string_view message) noexcept;

/// "file: message", or the message alone if there is no file.
[[nodiscard]] std::string about_file(std::string_view file, std::string_view message);

/// Rewrites a line of progress, if standard error is a terminal. An empty one clears it.
void show_status(std::string_view line) noexcept;

}  // namespace memplan::cli
