#pragma once

#include <vector>

#include "pipeline/advice/trials.hpp"

// Which levers make an input fit. Each takes it that the input does not fit as it is.
namespace memplan {

/// Levers that fit together and of which none can be left out, or nothing. One that fits alone is
/// preferred, and then the earlier ones. `free` is as `free_levers` gives it, or a part of that.
[[nodiscard]] std::optional<Lever> fit_with_free_levers(std::span<const Lever> free,
                                                        LeverTrials& trials);

/// The same with recomputation, for when the free levers are not enough.
[[nodiscard]] std::optional<Lever> fit_by_recomputing(const Question& question,
                                                      std::span<const Lever> free,
                                                      LeverTrials& trials);

/// The last resort: the largest value that fits, of the first dimension that has one.
[[nodiscard]] std::optional<Lever> fit_by_a_dimension(const Question& question,
                                                      LeverTrials& trials);

}  // namespace memplan
