#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/common_steps.hpp"
#include "cli/console.hpp"
#include "memplan/exercise.hpp"
#include "memplan/report.hpp"
#include "memplan/text.hpp"

namespace memplan::cli {
namespace {

void run_plan(const Plan& plan, const DeviceChoice& choice, const Arguments& arguments) {
  if (arguments.device == "auto") {
    print_note(fmt::format("chose {} because {}", choice.device.name(), choice.reason));
  }
  const std::size_t arena_count = std::max<std::size_t>(plan.memories().size(), 1);
  Arena arena(plan, std::vector<MemoryBinding>(arena_count, {choice.device}));
  const ExerciseReport report = exercise(plan, arena);
  const Caveat caveat{.dynamic_tensors = caveat_of(plan).dynamic_tensors};
  if (arguments.format == TextFormat::json) {
    print_result(fmt::format(
        R"({{"device": {}, "arena_bytes": {}, "steps": {}, "tensors": {}, "bytes_written": {}, )"
        R"("bytes_checked": {}, "interleavings": {}, "state_tensors": {}, "dynamic_tensors": {}}})"
        "\n",
        json_string(choice.device.name()), plan.arena_bytes(), report.steps, report.tensors,
        report.bytes_written, report.bytes_checked, report.interleavings, report.state_tensors,
        caveat.dynamic_tensors));
    return;
  }
  print_result(fmt::format(
      "Ran {} in {} of {} on {}{}.\nAll {} kept their contents: {} written, {} checked.\n",
      counted(report.steps, "step"), arena_count == 1 ? "one arena" : counted(arena_count, "arena"),
      human_bytes(plan.arena_bytes()), choice.device.name(), caveat.text(),
      counted(report.tensors, "tensor"), human_bytes(report.bytes_written),
      human_bytes(report.bytes_checked)));
  if (report.interleavings > 1) {
    print_result(fmt::format("The streams ran in {} interleavings.\n", report.interleavings));
  }
  if (report.state_tensors > 0 && plan.graphs().size() > 1) {
    print_result(fmt::format("State survived all {} graphs: {}, written once.\n",
                             plan.graphs().size(), counted(report.state_tensors, "tensor")));
  }
}

/// The stored plan at each point that `--dim` chooses, or else as it is.
std::vector<Plan> chosen_points(const Plan& stored, Arguments arguments) {
  const auto has_ranges = [](const PlannedGraph& graph) { return !graph.domain.empty(); };
  const bool has_point = std::ranges::any_of(stored.graphs(), has_ranges) &&
                         std::erase(arguments.given, OptionId::dims) > 0;
  refuse_planning_flags(arguments);
  if (!has_point) return {stored};
  std::vector<Plan> plans;
  for (const Bucket& bucket : arguments.inputs.buckets) {
    if (!bucket.domain.empty()) {
      fail_about(arguments.first_path(),
                 "a run needs one value for each dimension; give --dim a number");
    }
    plans.push_back(plan_at(stored, bucket.dims));
  }
  return plans;
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  const std::variant<Input, Plan> loaded = load_input_or_plan(arguments.inputs);
  const DeviceChoice choice = choose_device(arguments.device);
  if (const auto* stored = std::get_if<Plan>(&loaded)) {
    const std::vector<Plan> plans = chosen_points(*stored, arguments);
    const PlannedGraph& graph = stored->graphs().front();
    if (graph.steps.size() != graph.order.size()) {
      print_note(
          "the plan lists no steps for its order, so its own lifetimes and aliases are trusted; "
          "'memplan verify' trusts neither");
    }
    for (const Plan& plan : plans) run_plan(plan, choice, arguments);
    return ExitStatus::done;
  }

  const auto& input = std::get<Input>(loaded);
  const Outcome outcome = plan_watched(input, arguments);
  if (!outcome.plan) return report_no_fit(input, outcome, arguments);
  if (arguments.format == TextFormat::text) print_summary(input, outcome, arguments);
  run_plan(*outcome.plan, choice, arguments);
  return ExitStatus::done;
}

}  // namespace memplan::cli
