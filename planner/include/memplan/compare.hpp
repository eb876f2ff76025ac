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
  /// The default is all of `strategy_names()` or, with memories, "auto" and "largest-first".
  std::optional<std::vector<std::string>> strategies = {};
  /// The strategy that savings are measured against, if any. It is always run.
  std::string baseline = {};
  /// For each strategy anew, so each has the whole time limit. Its own `strategy` is not used.
  PlanOptions planning = {};
  /// What the tables call the input. The default is its name.
  std::string label = {};
  /// Turn it off to save memory, if only the sizes matter.
  bool keeps_plans = true;
  /// Whatever it throws ends the comparison.
  std::function<void(const std::string& strategy)> on_start = {};
};

/// What one strategy made of one input.
struct Trial {
  std::string strategy;
  /// Of its verified plan. Without one, `error` says why.
  std::optional<Bytes> arena = {};
  std::optional<Error> error = {};
  /// Includes the analysis and the verifier.
  double seconds = 0;
  /// It is kept even if it missed the capacity.
  std::optional<Plan> plan = {};
  /// With several memories: that outside the first. The trials are then ranked by this.
  std::optional<Bytes> traffic = {};
};

struct Comparison {
  std::string label;
  std::string baseline = {};
  /// For a caller to record why the input could not be read. There are then no trials.
  std::optional<Error> error = {};
  /// The best that holds for every trial.
  Bytes lower_bound = 0;
  Caveat caveat = {};
  std::vector<Trial> trials = {};
  /// With several memories.
  std::optional<Bytes> traffic_bound = {};
};

/// The strategies that `compare` runs, each once. Throws `Error` for an unknown one.
[[nodiscard]] MEMPLAN_API std::vector<std::string> compared_strategies(
    const CompareOptions& options);

/// Runs each strategy. One that fails or misses the capacity loses only its own arena.
[[nodiscard]] MEMPLAN_API Comparison compare(const Input& input,
                                             const CompareOptions& options = {});
[[nodiscard]] MEMPLAN_API Comparison compare(const Graph& graph,
                                             const CompareOptions& options = {});

/// One input's table for a person, smallest arena first.
[[nodiscard]] MEMPLAN_API std::string comparison_text(const Comparison& comparison,
                                                      OptionSpeller spell = library_spelling);

/// The maps of the plans that were kept, side by side.
[[nodiscard]] MEMPLAN_API std::string comparison_html(const Comparison& comparison);

// The rest take comparisons that have one baseline.

/// Each strategy's geometric means over the inputs, for a person, the best first.
[[nodiscard]] MEMPLAN_API std::string standings_text(std::span<const Comparison> comparisons);

/// A header, and a row for each input and strategy. No cell is a formula to a spreadsheet.
[[nodiscard]] MEMPLAN_API std::string comparison_csv(std::span<const Comparison> comparisons,
                                                     OptionSpeller spell = library_spelling);

[[nodiscard]] MEMPLAN_API std::string comparison_json(std::span<const Comparison> comparisons,
                                                      OptionSpeller spell = library_spelling);

}  // namespace memplan
