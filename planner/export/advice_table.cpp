#include "export/advice_table.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "export/summary.hpp"
#include "memplan/report.hpp"

namespace memplan {
namespace {

constexpr const char* no_saving = "nothing";

std::string options_draft(const Lever& lever) {
  std::vector<std::string> mentions;
  mentions.reserve(lever.options.size());
  for (const auto& [option, value] : lever.options) mentions.push_back(mention(option, value));
  return join(mentions, " ");
}

AdviceRow row_of(const Lever& lever, Bytes before, OptionSpeller spell) {
  const Bytes after = lever.arena_bytes;
  std::vector<std::string> duties = lever.duties;
  if (lever.extra_cost_percent > 0) {
    duties.push_back(
        fmt::format("Reruns add {:.2f}% to the work.", lever.extra_cost_percent.value_or(0)));
  }
  return {.options = spelled(options_draft(lever), spell),
          .arena = human_bytes(after),
          .saving = after < before ? percent_of(before - after, before) : no_saving,
          .duties = std::move(duties)};
}

}  // namespace

std::string with_lever(const Lever& lever) {
  const std::string cost = lever.extra_cost_percent
                               ? fmt::format(", for {:.2f}% more work", *lever.extra_cost_percent)
                               : "";
  return fmt::format("with {} ({}{})", options_draft(lever), human_bytes(lever.arena_bytes), cost);
}

std::vector<AdviceRow> advice_rows(const Advice& advice, OptionSpeller spell) {
  std::vector<AdviceRow> rows;
  rows.reserve(advice.levers.size() + 1);
  for (const Lever& lever : advice.levers)
    rows.push_back(row_of(lever, advice.plan.arena_bytes(), spell));
  if (advice.combined) {
    rows.push_back(row_of(*advice.combined, advice.plan.arena_bytes(), spell));
    rows.back().duties = {"Do what each of these asks."};
  }
  return rows;
}

std::vector<std::string> advice_verdict(const Advice& advice, OptionSpeller spell) {
  if (!advice.has_limit) return {};
  if (!advice.fitting) return {"No options were found that make it fit; give it more room."};
  if (advice.fitting->options.empty()) return {"It fits as it is."};
  std::vector<std::string> sentences{fmt::format("It fits {}, if the executor does this:",
                                                 spelled(with_lever(*advice.fitting), spell))};
  sentences.insert(sentences.end(), advice.fitting->duties.begin(), advice.fitting->duties.end());
  return sentences;
}

std::string advice_text(const Advice& advice, OptionSpeller spell) {
  const Bytes arena = advice.plan.arena_bytes();
  std::string text = fmt::format("{}, the arena is {} ({} bytes){}.\n",
                                 advice.has_limit ? "With no limit to fit" : "As given",
                                 human_bytes(arena), arena, caveat_of(advice.plan).text());
  const std::vector<AdviceRow> rows = advice_rows(advice, spell);
  const auto add_line = [&](std::string_view size, std::string_view saving, std::string_view rest) {
    text += fmt::format("  {:>11}  {:>11}   {}\n", size, saving, rest);
  };
  if (rows.empty()) {
    text += "No other option applies to this input.\n";
  } else {
    add_line("arena", "saves", "options, and what they ask of the executor");
  }
  for (const AdviceRow& row : rows) {
    add_line(row.arena, row.saving, row.options);
    if (row.saving == no_saving) continue;
    for (const std::string& duty : row.duties) add_line("", "", "  " + duty);
  }
  const std::vector<std::string> verdict = advice_verdict(advice, spell);
  return verdict.empty() ? text : text + join(verdict, "\n  ") + '\n';
}

}  // namespace memplan
