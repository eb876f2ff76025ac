#pragma once

#include <algorithm>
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

  [[nodiscard]] bool settles(OptionId option) const {
    return std::ranges::count(settled, option) > 0;
  }
};

/// The files, if they can be read a second time, which a pipe cannot. Otherwise null.
[[nodiscard]] const InputFiles* if_readable_again(const InputFiles& files);

/// The levers that change neither the work nor the job, from the one that asks least of an
/// executor on. None has been planned yet.
[[nodiscard]] std::vector<Lever> free_levers(const Question& question);

/// The first of the usual patterns that suits one of the graphs, unless they have ties already.
[[nodiscard]] std::optional<Lever> tie_lever(std::span<const Graph> graphs);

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

[[nodiscard]] Lever lever_of(OptionId option, std::string value, std::string duty);
[[nodiscard]] Lever joined(std::span<const Lever> levers);

}  // namespace memplan
