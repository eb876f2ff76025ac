#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/planner.hpp"
#include "memplan/report.hpp"

namespace memplan {

struct CompareOptions {
  /// The default is all of `strategy_names()`. With memories, it is "auto" and "largest-first".
  std::optional<std::vector<std::string>> strategies = {};
  /// The strategy that savings are measured against, if any. It is always run.
  std::string baseline = {};
  /// Each strategy gets these options, with the whole time limit. Their `strategy` is not used.
  PlanOptions planning = {};
  /// What the tables call the input. The default is its name.
  std::string label = {};
  /// Turn it off to save memory, if only the sizes matter.
  bool keeps_plans = true;
  /// Called before each strategy runs. Anything that it throws ends the comparison.
  std::function<void(const std::string& strategy)> on_start = {};
};

/// The result of one strategy on one input.
struct Trial {
  std::string strategy;
  /// The size of the verified plan's arena. If it is absent, `error` says why.
  std::optional<Bytes> arena = {};
  std::optional<Error> error = {};
  /// Includes the analysis and the verifier.
  double seconds = 0;
  /// The plan is kept even if it missed the capacity.
  std::optional<Plan> plan = {};
  /// With several memories, the traffic outside the first. Trials are then ranked by it.
  std::optional<Bytes> traffic = {};
};

struct Comparison {
  std::string label;
  std::string baseline = {};
  /// A caller can record here why the input could not be read. There are then no trials.
  std::optional<Error> error = {};
  /// The highest lower bound that holds for every trial.
  Bytes lower_bound = 0;
  Caveat caveat = {};
  std::vector<Trial> trials = {};
  /// With several memories, a lower bound on the traffic of every trial.
  std::optional<Bytes> traffic_bound = {};
};

/// The strategies that `compare` runs, each once. Throws `Error` for an unknown one.
[[nodiscard]] MEMPLAN_API std::vector<std::string> compared_strategies(
    const CompareOptions& options);

/// Runs each strategy. If one fails or misses the capacity, its trial has an error and the others
/// still run.
[[nodiscard]] MEMPLAN_API Comparison compare(const Input& input,
                                             const CompareOptions& options = {});
[[nodiscard]] MEMPLAN_API Comparison compare(const Graph& graph,
                                             const CompareOptions& options = {});

/// One input's table for a person, smallest arena first.
[[nodiscard]] MEMPLAN_API std::string comparison_text(const Comparison& comparison,
                                                      OptionSpeller spell = library_spelling);

/// The maps of the plans that were kept, side by side.
[[nodiscard]] MEMPLAN_API std::string comparison_html(const Comparison& comparison);

// The comparisons given to the functions below must all have the same baseline.

/// A table of each strategy's geometric means over the inputs, with the best first.
[[nodiscard]] MEMPLAN_API std::string standings_text(std::span<const Comparison> comparisons);

/// A header, and a row for each input and strategy. A spreadsheet will read no cell as a formula.
[[nodiscard]] MEMPLAN_API std::string comparison_csv(std::span<const Comparison> comparisons,
                                                     OptionSpeller spell = library_spelling);

[[nodiscard]] MEMPLAN_API std::string comparison_json(std::span<const Comparison> comparisons,
                                                      OptionSpeller spell = library_spelling);

}  // namespace memplan
