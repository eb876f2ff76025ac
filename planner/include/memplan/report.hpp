#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "memplan/files.hpp"
#include "memplan/planner.hpp"

// A plan, for people and for other programs.
namespace memplan {

struct LabelledPlan {
  std::string label;
  Plan plan;
};

/// A page that needs no other file. One plan gets its map, its live bytes and its peak explained.
/// Several plans of the same input get their maps side by side, on one scale.
/// Throws `Error` if there is no plan.
[[nodiscard]] MEMPLAN_API std::string report_html(std::span<const LabelledPlan> plans);

/// A still picture of the map and the live bytes. Of several graphs, it shows the one with the
/// highest peak.
[[nodiscard]] MEMPLAN_API std::string report_svg(const Plan& plan);

/// The plan as C macros. Their prefix is made from `name`, as "KWS_" is from "kws".
[[nodiscard]] MEMPLAN_API std::string c_header(const Plan& plan, std::string_view name);

/// Returns the contents for a file of this name: .json, a C header (.h), a page (.html) or a
/// picture (.svg). Throws `Error` for any other.
[[nodiscard]] MEMPLAN_API std::string export_plan(const Plan& plan,
                                                  const std::filesystem::path& name);

/// Writes what `export_plan` returns, whole or not at all.
MEMPLAN_API void save_as(const Plan& plan, const std::filesystem::path& path);

/// Writes a problem's rows as CSV, with the offsets of its plan. The other columns of a table that
/// was read from a CSV are kept.
MEMPLAN_API void save_offsets(const Problem& problem, const Plan& plan,
                              const std::filesystem::path& path);

/// What a plan's arena and lower bound leave out.
struct Caveat {
  /// A name counts once, however many buckets have it.
  std::size_t dynamic_tensors = 0;
  bool ignores_gaps = false;

  /// A clause to append to a sentence, starting with a comma. It is empty if there is nothing to
  /// add.
  [[nodiscard]] MEMPLAN_API std::string text() const;
};

[[nodiscard]] MEMPLAN_API Caveat caveat_of(const Plan& plan);

enum class TextFormat : std::uint8_t { text, json, csv };

// The functions below take the input and the options that gave the outcome.

/// The arena, its bound and its peak. Throws `Error` if the outcome has no plan.
[[nodiscard]] MEMPLAN_API std::string summary(const Input& input, const PlanOptions& options,
                                              const Outcome& outcome,
                                              TextFormat format = TextFormat::text,
                                              OptionSpeller spell = library_spelling);

/// Why there is no plan within the capacity, what would help, and what is live at the peak. It
/// plans again to find options that fit, but changes only options that are at their defaults and
/// not listed in `settled`.
[[nodiscard]] MEMPLAN_API Diagnostic explain_no_fit(const Input& input, const PlanOptions& options,
                                                    const Outcome& outcome,
                                                    std::span<const OptionId> settled = {});

/// Notes about the `given` options that can change nothing for this input.
[[nodiscard]] MEMPLAN_API std::vector<Diagnostic> idle_options(const Input& input,
                                                               const PlanOptions& options,
                                                               std::span<const OptionId> given);

}  // namespace memplan
