#include "api/convert.hpp"
#include "cli/commands.hpp"
#include "model/messages.hpp"

namespace memplan::cli {

ExitStatus convert_command(const Arguments& arguments) {
  const std::filesystem::path output = arguments.output.value_or("");
  const std::string extension = lower_case(output.extension().string());
  if (extension != ".yaml" && extension != ".yml") {
    fail_at({output.string()}, "a graph is written as .yaml; change the extension");
  }
  check_output_path(output, arguments);

  const Input input = load_input(arguments.files.front(), arguments.load);
  const auto* graph = std::get_if<Graph>(&input);
  if (graph == nullptr) {
    fail_at({arguments.files.front().string()},
            "this has no operators to convert; give a model, or use 'memplan plan'");
  }
  convert(*graph, arguments.planning, output);
  return ExitStatus::done;
}

}  // namespace memplan::cli
