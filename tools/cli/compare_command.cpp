#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/common_steps.hpp"
#include "cli/console.hpp"
#include "common/flags.hpp"
#include "memplan/compare.hpp"

namespace memplan::cli {
namespace {

CompareOptions compare_options_of(const Arguments& arguments) {
  CompareOptions options{.baseline = arguments.baseline,
                         .planning = arguments.planning,
                         .keeps_plans = !arguments.outputs.empty()};
  std::vector<std::string> named = arguments.strategies;
  if (std::ranges::count(arguments.given, OptionId::strategy) > 0) {
    named.push_back(arguments.planning.strategy);
  }
  if (!named.empty()) options.strategies = named;
  // A slip is told before any file is read.
  options.strategies = compared_strategies(options);
  if (!options.baseline.empty()) {
    options.baseline = compared_strategies({std::vector{options.baseline}}).front();
  }
  return options;
}

std::vector<SeparateInput> inputs_to_compare(const Arguments& arguments) {
  if (!arguments.is_shared) return separate_inputs(arguments.inputs);
  std::string label;
  for (const InputFile& file : arguments.inputs.files) {
    label += (label.empty() ? "" : " + ") + file.path.string();
  }
  return {{label, [&] { return load_input(arguments.inputs); }}};
}

/// Compares inputs in turn. Text is printed as it comes, so a long run shows what it has.
class Comparer {
 public:
  Comparer(const Arguments& arguments, std::size_t input_count)
      : arguments_(arguments), input_count_(input_count), options_(compare_options_of(arguments)) {}

  void add(const SeparateInput& each) {
    const std::string place = fmt::format("input {} of {}", done_.size() + 1, input_count_);
    options_.label = each.label;
    options_.on_start = [place](const std::string& strategy) {
      show_status(fmt::format("{}: {}", place, strategy));
    };
    show_status(place + ": reading");
    try {
      const Input input = each.load();
      count_idle_flags(input);
      done_.push_back(compare(input, options_));
    } catch (const Error& error) {
      print_error(with_flags(error.diagnostic()));
      done_.push_back({.label = each.label, .baseline = options_.baseline, .error = error});
    }
    show_status("");
    if (arguments_.format != TextFormat::text) return;
    if (done_.size() > 1) print_result("\n");
    print_result(comparison_text(done_.back(), flag_spelling));
  }

  [[nodiscard]] std::span<const Comparison> comparisons() const { return done_; }

 private:
  /// A flag is idle only if it is so for every input.
  void count_idle_flags(const Input& input) {
    PlanOptions searching = arguments_.planning;
    searching.strategy = PlanOptions().strategy;
    for (const Diagnostic& note : idle_options(input, searching, arguments_.given)) {
      if (++idle_inputs_[note.message] == input_count_) print_library_note(note);
    }
    const auto* graphs = std::get_if<std::vector<Graph>>(&input);
    if (arguments_.is_shared && (graphs == nullptr || graphs->size() == 1)) {
      print_note("--shared has no effect on one input");
    }
  }

  const Arguments& arguments_;
  std::size_t input_count_;
  std::map<std::string, std::size_t> idle_inputs_;
  CompareOptions options_;
  std::vector<Comparison> done_;
};

void print_ending(std::span<const Comparison> comparisons, TextFormat format) {
  if (format == TextFormat::csv) {
    print_result(comparison_csv(comparisons, flag_spelling));
  } else if (format == TextFormat::json) {
    print_result(comparison_json(comparisons, flag_spelling));
  } else if (comparisons.size() > 1) {
    print_result("\n");
    print_result(standings_text(comparisons));
  }
}

/// A strategy without a plan is a result. An input without any is a failure.
ExitStatus status_of(std::span<const Comparison> comparisons) {
  const auto has_arena = [](const Trial& trial) { return trial.arena.has_value(); };
  const auto was_unsafe = [](const Trial& trial) {
    return trial.error && trial.error->kind() == ErrorKind::wrong_plan;
  };
  ExitStatus status = ExitStatus::done;
  for (const Comparison& comparison : comparisons) {
    if (std::ranges::any_of(comparison.trials, was_unsafe)) return ExitStatus::wrong_plan;
    if (std::ranges::any_of(comparison.trials, has_arena)) continue;
    status = ExitStatus::bad_input;
    if (comparison.trials.empty()) continue;
    if (const std::optional<Error>& why = comparison.trials.front().error) {
      print_error(about_file(comparison.label,
                             "no strategy gave a plan: " + with_flags(why->diagnostic())));
    }
  }
  return status;
}

}  // namespace

ExitStatus compare_command(const Arguments& arguments) {
  check_outputs(arguments, {FileFormat::html},
                "a comparison is drawn as .html; for a table, use --format");
  const std::vector<SeparateInput> inputs = inputs_to_compare(arguments);
  if (inputs.size() > 1 && !arguments.outputs.empty()) {
    fail_about(arguments.outputs.front(), "a page shows one input; give only one, or add --shared");
  }
  Comparer comparer(arguments, inputs.size());
  for (const SeparateInput& input : inputs) comparer.add(input);
  print_ending(comparer.comparisons(), arguments.format);

  const ExitStatus status = status_of(comparer.comparisons());
  if (status != ExitStatus::done) return status;
  for (const std::filesystem::path& output : arguments.outputs) {
    write_file(output, comparison_html(comparer.comparisons().front()));
  }
  return status;
}

}  // namespace memplan::cli
