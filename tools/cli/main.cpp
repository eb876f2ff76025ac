#include <csignal>
#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "common/flags.hpp"

namespace memplan::cli {
namespace {

ExitStatus dispatch(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::plan:
      return plan_command(arguments);
    case Command::advise:
      return advise_command(arguments);
    case Command::compare:
      return compare_command(arguments);
    case Command::verify:
      return verify_command(arguments);
    case Command::run:
      return run_command(arguments);
    case Command::report:
      return report_command(arguments);
    case Command::convert:
      return convert_command(arguments);
    case Command::devices:
      return devices_command(arguments);
  }
  return ExitStatus::bad_input;
}

ExitStatus status_for(ErrorKind kind) {
  if (kind == ErrorKind::wrong_plan) return ExitStatus::wrong_plan;
  return kind == ErrorKind::device ? ExitStatus::device_failure : ExitStatus::bad_input;
}

ExitStatus run_program(int argc, const char* const* argv) noexcept {
  try {
    const std::optional<Arguments> arguments = parse_arguments(argc, argv);
    return arguments ? dispatch(*arguments) : ExitStatus::done;
  } catch (const Error& error) {
    print_error(with_flags(error.diagnostic()));
    return status_for(error.kind());
  } catch (const std::bad_alloc&) {
    print_error("out of memory; free some, or give a smaller input");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return ExitStatus::bad_input;
}

}  // namespace
}  // namespace memplan::cli

int main(int argc, char** argv) {
  // A reader that stops early, such as `head`, must not cost the user their plan file.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // A limit on file sizes should give an error and a clean folder, as a full disk does.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return static_cast<int>(memplan::cli::run_program(argc, argv));
}
