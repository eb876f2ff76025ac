#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/common_steps.hpp"
#include "cli/console.hpp"
#include "common/flags.hpp"
#include "memplan/text.hpp"
#include "memplan/verify_files.hpp"

namespace memplan::cli {
namespace {

bool is_embedded(const Arguments& arguments) { return arguments.inputs.files.size() == 1; }

Verdict judge(const Arguments& arguments) {
  const PlanOptions& flags = arguments.planning;
  const VerifyOptions options{.alignment = flags.alignment,
                              .aliasing = flags.aliasing,
                              .input_policy = flags.input_policy,
                              .on_diagnostic = print_library_note,
                              .memories = flags.memories,
                              .reserved = flags.reserved};
  if (is_embedded(arguments)) return verify_files(arguments.inputs, EmbeddedPlan(), options);

  InputFiles inputs = arguments.inputs;
  inputs.files.pop_back();
  Verdict verdict = verify_files(inputs, arguments.inputs.files.back(), options);
  Arguments as_judged = arguments;
  as_judged.planning.aliasing = flags.aliasing.value_or(verdict.plan.aliasing());
  note_idle_flags(verdict.input, as_judged);
  return verdict;
}

/// What a safe plan is safe under.
std::string conditions_of(const Verdict& verdict, const Arguments& arguments) {
  if (is_embedded(arguments)) return " in TFLite Micro";
  const auto* graphs = std::get_if<std::vector<Graph>>(&verdict.input);
  if (graphs == nullptr) return {};
  const PlanOptions& given = arguments.planning;
  std::string flags = fmt::format(
      " with --alias {} --inputs {}", name_of(given.aliasing.value_or(verdict.plan.aliasing())),
      name_of(given.input_policy.value_or(verdict.plan.input_policy())));
  if (graphs->size() > 1) return fmt::format(" for {} graphs{}", graphs->size(), flags);
  for (const auto& [name, value] : graphs->front().dims()) {
    flags += fmt::format(" --dim {}={}", printable(name), value);
  }
  const DimDomain& domain = graphs->front().domain();
  for (const auto& [name, range] : domain.ranges) {
    flags += fmt::format(" --dim {}={}..{}", printable(name), range.least, range.most);
  }
  for (const auto& [name, expression] : domain.derived) {
    flags += ' ' + flag_spelling(OptionId::dims, printable(fmt::format("{}={}", name, expression)));
  }
  for (const std::string& condition : domain.where) {
    flags += ' ' + flag_spelling(OptionId::where, printable(condition));
  }
  return flags;
}

std::string arenas_text(const Plan& plan) {
  const auto size_text = [](Bytes bytes) {
    return fmt::format("{} bytes ({})", bytes, human_bytes(bytes));
  };
  if (plan.memories().empty()) return "an arena of " + size_text(plan.arena_bytes());
  std::vector<std::string> arenas;
  for (const PlannedMemory& memory : plan.memories())
    arenas.push_back(size_text(memory.arena_bytes) + " in " + printable(memory.name));
  return fmt::to_string(fmt::join(arenas, ", "));
}

std::string details_json(const Violation& violation) {
  std::vector<std::string> tensors;
  tensors.reserve(violation.tensors.size());
  for (const std::string& name : violation.tensors) tensors.push_back(json_string(printable(name)));
  return fmt::format(R"({{"code": "{}", "tensors": [{}]}})", name_of(violation.code),
                     fmt::join(tensors, ", "));
}

std::string verdict_json(const Verdict& verdict, const Caveat& caveat) {
  std::vector<std::string> messages;
  std::vector<std::string> details;
  for (const Violation& violation : verdict.violations) {
    messages.push_back(json_string(with_flags(violation)));
    details.push_back(details_json(violation));
  }
  return fmt::format(
      R"({{"safe": {}, "arena_bytes": {}, "dynamic_tensors": {}, "violations": [{}], )"
      R"("details": [{}]}})"
      "\n",
      verdict.violations.empty(), verdict.plan.arena_bytes(), caveat.dynamic_tensors,
      fmt::join(messages, ", "), fmt::join(details, ", "));
}

}  // namespace

ExitStatus verify_command(const Arguments& arguments) {
  const Verdict verdict = judge(arguments);
  const bool is_safe = verdict.violations.empty();
  const std::string plan_name = arguments.inputs.files.back().path.string();
  const Caveat caveat{.dynamic_tensors = caveat_of(verdict.plan).dynamic_tensors};

  for (const Violation& violation : verdict.violations) {
    print_error(about_file(plan_name, with_flags(violation)));
  }
  if (arguments.format == TextFormat::json) {
    print_result(verdict_json(verdict, caveat));
  } else if (is_safe) {
    print_result(fmt::format("{} is safe{}: {}{}\n", printable(plan_name),
                             conditions_of(verdict, arguments), arenas_text(verdict.plan),
                             caveat.text()));
  }
  return is_safe ? ExitStatus::done : ExitStatus::wrong_plan;
}

}  // namespace memplan::cli
