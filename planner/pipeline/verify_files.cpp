#include "memplan/verify_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.hpp"
#include "base/json.hpp"
#include "import/load_input.hpp"
#include "import/table/reader.hpp"
#include "memplan/tflite_micro.hpp"
#include "model/plan_json.hpp"

namespace memplan {
namespace {

using GivenInput = std::variant<Input, InputFiles>;

Verdict judge(const Input& input, const Plan& plan, const VerifyOptions& options) {
  return {input, plan, verify_input(input, plan, options)};
}

Verdict judge_embedded(const GivenInput& input, const VerifyOptions& options) {
  const auto* given = std::get_if<InputFiles>(&input);
  if (given == nullptr || given->files.size() != 1 || given->buckets.empty()) {
    throw Error("only one .tflite file carries its own plan; give the plan too");
  }
  const InputFile& file = given->files.front();
  if (input_format(file.path) != FileFormat::tflite) {
    fail_at({file.path.string()},
            "one file is not enough to verify; give the input first, then the plan");
  }
  // The notes are about planning.
  const LoadOptions load = without_notes(options_at(given->buckets.front(), given->options));
  const auto judge_with = [&](Aliasing aliasing) {
    const MicroModel model(file, load,
                           {.alignment = options.alignment,
                            .aliasing = aliasing,
                            .input_policy = options.input_policy,
                            .memories = options.memories,
                            .reserved = options.reserved});
    return judge(std::vector{model.embedded_graph()}, model.embedded_plan(), {});
  };
  if (options.aliasing) return judge_with(*options.aliasing);

  // The file does not say which it was planned with, and the interpreter allows both.
  Verdict with_views = judge_with(Aliasing::views);
  if (with_views.violations.empty()) return with_views;
  Verdict without = judge_with(Aliasing::none);
  return without.violations.size() < with_views.violations.size() ? without : with_views;
}

void note_if_overlaps_may_be_meant(const Verdict& verdict, const InputFiles& model,
                                   const VerifyOptions& options) {
  const auto is_overlap = [](const Violation& each) { return each.code == Code::overlap; };
  if (std::ranges::none_of(verdict.violations, is_overlap)) return;
  send_note(options, {model.files.front().path.string()},
            fmt::format("a model does not record the {} and {} of its plan; give any that it had",
                        mention(OptionId::overlap_ops), mention(OptionId::overlap_by)));
}

Verdict judge_offsets(const GivenInput& given, const InputFile& offsets,
                      const VerifyOptions& options) {
  const auto* files = std::get_if<InputFiles>(&given);
  const Input input = files != nullptr ? load_input(*files) : std::get<Input>(given);
  const auto* problem = std::get_if<Problem>(&input);
  if (problem == nullptr) {
    fail_at({offsets.path.string()}, "a CSV is a plan of lifetimes only; give a .json plan");
  }
  return judge(input, read_offset_csv(offsets, *problem, options), options);
}

Verdict judge_plan(const GivenInput& given, const Plan& plan, const VerifyOptions& options) {
  const auto* files = std::get_if<InputFiles>(&given);
  return judge(files != nullptr ? load_as_planned(*files, plan) : std::get<Input>(given), plan,
               options);
}

}  // namespace

Verdict verify_files(const GivenInput& input,
                     const std::variant<Plan, InputFile, EmbeddedPlan>& plan,
                     const VerifyOptions& options) {
  if (const auto* loaded = std::get_if<Plan>(&plan)) return judge_plan(input, *loaded, options);
  const auto* file = std::get_if<InputFile>(&plan);
  if (file == nullptr) {
    Verdict verdict = judge_embedded(input, options);
    note_if_overlaps_may_be_meant(verdict, std::get<InputFiles>(input), options);
    return verdict;
  }
  const FileFormat format = input_format(file->path);
  if (format == FileFormat::csv || format == FileFormat::tsv)
    return judge_offsets(input, *file, options);
  // `save_plan` writes JSON under any name that promises nothing else.
  if (format != FileFormat::json && format != FileFormat::unknown) {
    fail_at(
        {file->path.string()},
        "a plan is .json or .csv; give the input first, then the plan, or a planned .tflite alone");
  }
  const Plan stored = read_plan(read_json(*file));
  return judge_plan(input, stored, options);
}

}  // namespace memplan
