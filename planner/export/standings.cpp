#include "export/standings.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"

namespace memplan {
namespace {

std::optional<double> ratio(Bytes part, Bytes whole) {
  if (part == whole) return 1;
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

const Trial* find_trial(const Comparison& comparison, std::string_view strategy) {
  const auto found = std::ranges::find(comparison.trials, strategy, &Trial::strategy);
  return found == comparison.trials.end() ? nullptr : &*found;
}

double geometric_mean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

Standing standing_of(const std::string& strategy, std::span<const Comparison> comparisons) {
  Standing standing{.strategy = strategy};
  std::vector<double> to_bound;
  std::vector<double> to_baseline;
  for (const Comparison& comparison : comparisons) {
    const Trial* trial = find_trial(comparison, strategy);
    if (trial == nullptr) continue;
    standing.seconds += trial->seconds;
    if (trial->arena) ++standing.planned;
    if (const auto excess = excess_of(*trial, comparison)) to_bound.push_back(1 + *excess);
    if (const auto saving = saving_of(*trial, comparison)) {
      to_baseline.push_back(1 - *saving);
    }
  }
  if (!to_bound.empty()) {
    standing.mean_excess = geometric_mean(to_bound) - 1;
    standing.worst_excess = std::ranges::max(to_bound) - 1;
  }
  if (!to_baseline.empty()) standing.mean_saving = 1 - geometric_mean(to_baseline);
  return standing;
}

}  // namespace

Bytes figure_of(const Trial& trial) {
  return trial.traffic.value_or(trial.arena.value_or(max_bytes));
}

std::optional<double> excess_of(const Trial& trial, const Comparison& comparison) {
  if (!trial.arena) return std::nullopt;
  const std::optional<double> share =
      ratio(figure_of(trial), comparison.traffic_bound.value_or(comparison.lower_bound));
  return share ? std::optional(*share - 1) : std::nullopt;
}

std::optional<double> saving_of(const Trial& trial, const Comparison& comparison) {
  const Trial* base = find_trial(comparison, comparison.baseline);
  if (!trial.arena || base == nullptr || !base->arena) return std::nullopt;
  const std::optional<double> share = ratio(figure_of(trial), figure_of(*base));
  return share ? std::optional(1 - *share) : std::nullopt;
}

std::vector<Standing> standings(std::span<const Comparison> comparisons) {
  std::vector<Standing> all;
  for (const Comparison& comparison : comparisons) {
    for (const Trial& trial : comparison.trials) {
      if (std::ranges::find(all, trial.strategy, &Standing::strategy) != all.end()) continue;
      all.push_back(standing_of(trial.strategy, comparisons));
    }
  }
  return all;
}

}  // namespace memplan
