#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/common_steps.hpp"
#include "cli/console.hpp"
#include "common/flags.hpp"
#include "memplan/advise.hpp"
#include "memplan/text.hpp"

namespace memplan::cli {
namespace {

std::vector<std::string> words_of(const Lever& lever) {
  std::vector<std::string> words;
  for (const auto& [option, value] : lever.options) {
    words.emplace_back(flag_of(option));
    if (!value.empty()) words.push_back(value);
  }
  return words;
}

std::string texts_json(const std::vector<std::string>& texts) {
  std::string json;
  for (const std::string& text : texts) json += (json.empty() ? "" : ", ") + json_string(text);
  return '[' + json + ']';
}

std::string lever_json(const Lever& lever) {
  const std::optional<double> cost = lever.extra_cost_percent;
  return fmt::format(R"({{"flags": {}, "arena_bytes": {},{} "duties": {}}})",
                     texts_json(words_of(lever)), lever.arena_bytes,
                     cost ? fmt::format(R"( "extra_cost_percent": {},)", *cost) : "",
                     texts_json(lever.duties));
}

std::string advice_json(const Advice& advice) {
  std::string levers;
  for (const Lever& lever : advice.levers)
    levers += (levers.empty() ? "\n  " : ",\n  ") + lever_json(lever);
  std::string json =
      fmt::format(R"({{"arena_bytes": {}, "dynamic_tensors": {}, "levers": [{}])",
                  advice.plan.arena_bytes(), caveat_of(advice.plan).dynamic_tensors, levers);
  if (advice.combined) json += ",\n \"combined\": " + lever_json(*advice.combined);
  if (advice.fitting) {
    json += fmt::format(",\n \"fitting\": {},\n \"fitting_flags\": {}", lever_json(*advice.fitting),
                        texts_json(words_of(*advice.fitting)));
  }
  return json + "}\n";
}

/// The user's own words, without those that are about the advice itself.
std::string plan_command_line(const Arguments& arguments, const Lever& fitting) {
  std::vector<std::string> words = arguments.planning_words;
  std::ranges::move(words_of(fitting), std::back_inserter(words));
  std::string line = "memplan plan";
  for (const std::string& word : words) line += ' ' + printable(shell_word(word));
  return line + '\n';
}

}  // namespace

ExitStatus advise_command(const Arguments& arguments) {
  check_outputs(arguments, {FileFormat::html},
                "advice is written as .html; to write a plan, use 'memplan plan'");
  show_status("planning with each option");
  std::vector<OptionId> settled = arguments.given;
  settled.insert(settled.end(), arguments.ruled_out.begin(), arguments.ruled_out.end());
  const Advice advice = advise(arguments.inputs, arguments.planning, settled);
  show_status("");

  if (arguments.format == TextFormat::json) {
    print_result(advice_json(advice));
  } else {
    print_result(advice_text(advice, flag_spelling));
    if (advice.fitting) print_result(plan_command_line(arguments, *advice.fitting));
  }
  for (const std::filesystem::path& output : arguments.outputs)
    write_file(output, advice_html(advice, flag_spelling));
  return advice.has_limit && !advice.fitting ? ExitStatus::no_fit_found : ExitStatus::done;
}

}  // namespace memplan::cli
