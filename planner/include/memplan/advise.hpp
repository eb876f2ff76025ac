#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memplan/model.hpp"

// What would make an arena smaller, found by planning with each option that applies.
namespace memplan {

struct OptionValue {
  OptionId option{};
  /// As a person would type it. It is empty for an option that is only switched on.
  std::string value;

  friend bool operator==(const OptionValue&, const OptionValue&) = default;
};

/// Options that may shrink the arena, and the plan that they gave.
struct Lever {
  /// They add to the caller's options. One of `dims` replaces the value of its dimension.
  std::vector<OptionValue> options;
  /// What the executor must do for that plan to be safe, in whole sentences.
  std::vector<std::string> duties = {};
  Bytes arena_bytes = 0;
  /// Present if operators may run again.
  std::optional<double> extra_cost_percent = {};
};

struct Advice {
  /// The plan with the caller's own options, but with no limit to fit.
  Plan plan;
  /// Each lever that applies, on its own, from the smallest arena on.
  std::vector<Lever> levers = {};
  /// Several levers at once, if that saves more. It never recomputes or lowers a dimension.
  std::optional<Lever> combined = {};
  /// Whether the options had a capacity, or memories, to fit.
  bool has_limit = false;
  /// Levers that fit together, of which none can be left out. It has no options if the input fits
  /// as it is. Recomputing is tried only if the other levers fail, and a smaller dimension last.
  std::optional<Lever> fitting = {};
};

/// Plans the files once for each lever, and a few times more to fit the options' capacity. It
/// changes no option that the caller has set, and none of `settled`, in which `OptionId::fit`
/// stands for every dimension. Throws `Error` as `plan` does.
[[nodiscard]] MEMPLAN_API Advice advise(const InputFiles& files, const PlanOptions& options = {},
                                        std::span<const OptionId> settled = {});

/// The same for an input that has been read, so without the levers that are `LoadOptions`.
[[nodiscard]] MEMPLAN_API Advice advise_input(const Input& input, const PlanOptions& options = {},
                                              std::span<const OptionId> settled = {});

/// A table of the levers, and then those that fit.
[[nodiscard]] MEMPLAN_API std::string advice_text(const Advice& advice,
                                                  OptionSpeller spell = library_spelling);

/// The report of the advice's plan, with that table in it.
[[nodiscard]] MEMPLAN_API std::string advice_html(const Advice& advice,
                                                  OptionSpeller spell = library_spelling);

/// As the `explain_no_fit` of report.hpp, but it also tries other ways to read the files that
/// `input` came from.
[[nodiscard]] MEMPLAN_API Diagnostic explain_no_fit(const InputFiles& files, const Input& input,
                                                    const PlanOptions& options,
                                                    const Outcome& outcome,
                                                    std::span<const OptionId> settled = {});

}  // namespace memplan
