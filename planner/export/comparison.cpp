#include "memplan/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/json.hpp"
#include "base/messages.hpp"
#include "export/standings.hpp"
#include "import/table/csv.hpp"

namespace memplan {
namespace {

std::string percent_text(std::optional<double> share) {
  if (!share) return "-";
  return *share > 0 && *share < 0.0001 ? "<0.01%" : fmt::format("{:.2f}%", 100 * *share);
}

std::string time_text(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", 1000 * seconds) : fmt::format("{:.2f} s", seconds);
}

/// The last cell is shown only with a baseline.
std::string text_row(const std::array<std::string, 6>& cells, std::string_view baseline) {
  return fmt::format("  {:<18} {:>11} {:>14} {:>12} {:>10}{}\n", cells[0], cells[1], cells[2],
                     cells[3], cells[4], baseline.empty() ? "" : fmt::format(" {:>12}", cells[5]));
}

std::string against(std::string_view baseline) {
  return baseline.empty() ? "" : fmt::format(", saving against {}", baseline);
}

std::string text_cell(std::string_view text) { return csv_cell(without_formula(printable(text))); }

std::string error_text(const std::optional<Error>& error, OptionSpeller spell) {
  return error ? message_of(error->diagnostic(), spell) : "";
}

std::string_view baseline_of(std::span<const Comparison> comparisons) {
  return comparisons.empty() ? std::string_view() : comparisons.front().baseline;
}

std::string number(std::optional<Bytes> bytes, const char* absent) {
  return bytes ? std::to_string(*bytes) : absent;
}

std::string percent(std::optional<double> share, const char* absent) {
  return share ? fmt::format("{:.4f}", 100 * *share) : absent;
}

std::string json_text(std::string_view text) {
  return text.empty() ? "null" : json_string(printable(text));
}

std::string key_if(std::string_view key, std::optional<Bytes> bytes) {
  return bytes ? fmt::format(R"(, "{}": {})", key, *bytes) : "";
}

std::string input_json(const Comparison& comparison, OptionSpeller spell) {
  std::vector<std::string> rows;
  rows.reserve(comparison.trials.size());
  for (const Trial& trial : comparison.trials) {
    rows.push_back(fmt::format(
        R"(
   {{"strategy": {}, "arena_bytes": {}, "excess_percent": {}, "saving_percent": {},
    "seconds": {:.6f}, "error": {}{}}})",
        json_text(trial.strategy), number(trial.arena, "null"),
        percent(excess_of(trial, comparison), "null"),
        percent(saving_of(trial, comparison), "null"), trial.seconds,
        json_text(error_text(trial.error, spell)), key_if("traffic", trial.traffic)));
  }
  return fmt::format(R"(
  {{"input": {}, "error": {}, "lower_bound": {}, "dynamic_tensors": {}, "ignores_gaps": {}{},
   "strategies": [{}]}})",
                     json_text(comparison.label), json_text(error_text(comparison.error, spell)),
                     comparison.trials.empty() ? "null" : std::to_string(comparison.lower_bound),
                     comparison.caveat.dynamic_tensors, comparison.caveat.ignores_gaps,
                     key_if("traffic_bound", comparison.traffic_bound), join(rows, ","));
}

std::string standing_json(const Standing& standing) {
  return fmt::format(R"(
  {{"strategy": {}, "planned": {}, "mean_excess_percent": {}, "worst_excess_percent": {},
   "mean_saving_percent": {}, "seconds": {:.6f}}})",
                     json_text(standing.strategy), standing.planned,
                     percent(standing.mean_excess, "null"), percent(standing.worst_excess, "null"),
                     percent(standing.mean_saving, "null"), standing.seconds);
}

}  // namespace

std::string comparison_text(const Comparison& comparison, OptionSpeller spell) {
  const std::string& baseline = comparison.baseline;
  if (comparison.trials.empty()) return printable(comparison.label) + ": not compared\n";
  std::vector<Trial> trials = comparison.trials;
  std::ranges::stable_sort(trials, {}, figure_of);
  const Bytes bound = comparison.traffic_bound.value_or(comparison.lower_bound);

  std::string text =
      fmt::format("{}: lower bound{} {} ({} bytes){}{}\n", printable(comparison.label),
                  comparison.traffic_bound ? " on traffic" : "", human_bytes(bound), bound,
                  comparison.caveat.text(), against(baseline));
  text += text_row({"strategy", comparison.traffic_bound ? "traffic" : "arena", "bytes", "excess",
                    "time", "saving"},
                   baseline);
  for (const Trial& trial : trials) {
    if (!trial.arena) {
      text += fmt::format("  {:<18} no plan: {}\n", trial.strategy,
                          printable(error_text(trial.error, spell)));
      continue;
    }
    text += text_row({trial.strategy, human_bytes(figure_of(trial)),
                      std::to_string(figure_of(trial)), percent_text(excess_of(trial, comparison)),
                      time_text(trial.seconds), percent_text(saving_of(trial, comparison))},
                     baseline);
  }
  return text;
}

std::string comparison_html(const Comparison& comparison) {
  std::vector<LabelledPlan> plans;
  for (const Trial& trial : comparison.trials) {
    if (trial.plan) plans.push_back({trial.strategy, *trial.plan});
  }
  return report_html(plans);
}

std::string standings_text(std::span<const Comparison> comparisons) {
  const std::string_view baseline = baseline_of(comparisons);
  std::vector<Standing> all = standings(comparisons);
  std::ranges::stable_sort(all, {}, [](const Standing& standing) {
    // A mean over fewer inputs may have left the hard ones out.
    return std::pair(-static_cast<std::int64_t>(standing.planned),
                     standing.mean_excess.value_or(std::numeric_limits<double>::infinity()));
  });
  std::string text =
      fmt::format("Summary of {}{}\n", counted(comparisons.size(), "input"), against(baseline));
  text += text_row({"strategy", "planned", "mean excess", "worst excess", "time", "mean saving"},
                   baseline);
  for (const Standing& standing : all) {
    text += text_row({standing.strategy, std::to_string(standing.planned),
                      percent_text(standing.mean_excess), percent_text(standing.worst_excess),
                      time_text(standing.seconds), percent_text(standing.mean_saving)},
                     baseline);
  }
  return text;
}

std::string comparison_csv(std::span<const Comparison> comparisons, OptionSpeller spell) {
  const bool has_traffic = std::ranges::any_of(
      comparisons, [](const Comparison& each) { return each.traffic_bound.has_value(); });
  const auto ending = [&](const std::string& traffic, const std::string& bound) {
    return has_traffic ? fmt::format(",{},{}\n", traffic, bound) : "\n";
  };
  std::string csv =
      "input,strategy,arena_bytes,lower_bound,excess_percent,saving_percent,seconds,error,"
      "dynamic_tensors,ignores_gaps" +
      ending("traffic", "traffic_bound");
  for (const Comparison& comparison : comparisons) {
    const std::string input = text_cell(comparison.label);
    if (comparison.trials.empty()) {
      csv += fmt::format("{},,,,,,,{},,", input, text_cell(error_text(comparison.error, spell))) +
             ending("", "");
    }
    for (const Trial& trial : comparison.trials) {
      csv += fmt::format("{},{},{},{},{},{},{:.6f},{},{},{}", input, trial.strategy,
                         number(trial.arena, ""), comparison.lower_bound,
                         percent(excess_of(trial, comparison), ""),
                         percent(saving_of(trial, comparison), ""), trial.seconds,
                         text_cell(error_text(trial.error, spell)),
                         comparison.caveat.dynamic_tensors, comparison.caveat.ignores_gaps);
      csv += ending(number(trial.traffic, ""), number(comparison.traffic_bound, ""));
    }
  }
  return csv;
}

std::string comparison_json(std::span<const Comparison> comparisons, OptionSpeller spell) {
  std::vector<std::string> inputs;
  for (const Comparison& comparison : comparisons) {
    inputs.push_back(input_json(comparison, spell));
  }
  std::vector<std::string> summary;
  for (const Standing& standing : standings(comparisons)) {
    summary.push_back(standing_json(standing));
  }
  return fmt::format("{{\"baseline\": {},\n \"inputs\": [{}],\n \"summary\": [{}]}}\n",
                     json_text(baseline_of(comparisons)), join(inputs, ","), join(summary, ","));
}

}  // namespace memplan
