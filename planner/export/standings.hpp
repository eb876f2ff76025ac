#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memplan/compare.hpp"

namespace memplan {

/// What trials are ranked by: the arena or, with several memories, the traffic.
[[nodiscard]] Bytes figure_of(const Trial& trial);

/// The share by which that passes the bound. Empty without an arena, or above a bound of 0.
[[nodiscard]] std::optional<double> excess_of(const Trial& trial, const Comparison& comparison);

/// The share of the baseline's figure that the trial saves, if both have one.
[[nodiscard]] std::optional<double> saving_of(const Trial& trial, const Comparison& comparison);

/// One strategy over the inputs that it planned. The means are geometric.
struct Standing {
  std::string strategy;
  std::size_t planned = 0;
  std::optional<double> mean_excess;
  std::optional<double> worst_excess;
  std::optional<double> mean_saving;
  double seconds = 0;
};

[[nodiscard]] std::vector<Standing> standings(std::span<const Comparison> comparisons);

}  // namespace memplan
