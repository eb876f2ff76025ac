#pragma once

#include <span>
#include <vector>

#include "memplan/advise.hpp"

namespace memplan {

/// What advice is asked about.
struct Question {
  const Input& input;
  /// Null if the input cannot be read again.
  const InputFiles* files = nullptr;
  const PlanOptions& options;
  std::span<const OptionId> settled = {};
};

/// The levers that change neither the work nor the job, from the one that asks least of an
/// executor on. None has been planned yet.
[[nodiscard]] std::vector<Lever> free_levers(const Question& question);

/// Nothing if the input has no operators, or the caller has decided.
[[nodiscard]] std::optional<Lever> recompute_lever(const Question& question);

/// A dimension that the caller could lower.
struct Dimension {
  std::string name;
  /// From the least value that may be tried to the present one.
  DimRange values;
  bool is_range = false;

  /// The lever that lowers it, or the top of its range, to this value.
  [[nodiscard]] Lever lowered_to(std::uint64_t value) const;
  /// The same, for options that only add to the caller's: `fit_dim` finds a fixed value again.
  [[nodiscard]] Lever fitted_at(std::uint64_t value) const;
};

/// Those with "batch" in their names come first, since a smaller batch is still the same job.
[[nodiscard]] std::vector<Dimension> dimensions_to_lower(const Question& question);

[[nodiscard]] Lever joined(std::span<const Lever> levers);

}  // namespace memplan
