#pragma once

#include <vector>

#include "pipeline/advice/trials.hpp"

// Which levers make an input fit. Each takes it that the input does not fit as it is.
namespace memplan {

// `free` is as `free_levers` gives it, or a part of that. Each returns nothing if it finds no fit.

/// The first lever that is enough.
[[nodiscard]] std::optional<Lever> fit_alone(std::span<const Lever> free, LeverTrials& trials);

/// Levers that fit together and of which none can be left out, for when none fits alone.
[[nodiscard]] std::optional<Lever> fit_together(std::span<const Lever> free, LeverTrials& trials);

/// The same with recomputation, for when the free levers are not enough.
[[nodiscard]] std::optional<Lever> fit_by_recomputing(const Question& question,
                                                      std::span<const Lever> free,
                                                      LeverTrials& trials);

/// The last resort: the largest value that fits, of the first dimension that has one.
[[nodiscard]] std::optional<Lever> fit_by_a_dimension(const Question& question,
                                                      LeverTrials& trials);

}  // namespace memplan
