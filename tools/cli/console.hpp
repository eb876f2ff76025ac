#pragma once

#include <string>
#include <string_view>

namespace memplan::cli {

/// Results go to standard output. Throws `Error` if they cannot be written.
void print_result(std::string_view text);

// Messages go to standard error.
void print_note(const std::string& message);
void print_error(std::string_view message) noexcept;

/// Rewrites a line of progress, if standard error is a terminal. An empty one clears it.
void show_status(std::string_view line) noexcept;

}  // namespace memplan::cli
