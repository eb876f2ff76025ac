#include "cli/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/flags.hpp"
#include "memplan/text.hpp"

namespace memplan::cli {
namespace {

bool is_status_shown = false;

bool put(std::FILE* stream, std::string_view text) noexcept {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

void print_message(std::string_view prefix, std::string_view message) noexcept {
  show_status("");
  put(stderr, prefix);
  put(stderr, message);
  if (!message.ends_with('\n')) put(stderr, "\n");
}

}  // namespace

void print_result(std::string_view text) {
  if (put(stdout, text) && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) return;  // The reader has seen all that it wants.
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

void show_status(std::string_view line) noexcept {
  if ((line.empty() && !is_status_shown) || isatty(STDERR_FILENO) == 0) return;
  put(stderr, "\r\x1b[K");
  put(stderr, line);
  is_status_shown = !line.empty();
}

void print_note(const std::string& message) { print_message("memplan: note: ", message); }

void print_library_note(const Diagnostic& note) { print_note(with_flags(note)); }

std::string about_file(std::string_view file, std::string_view message) {
  return (file.empty() ? "" : printable(file) + ": ") + std::string(message);
}

void print_error(std::string_view message) noexcept { print_message("memplan: error: ", message); }

}  // namespace memplan::cli
