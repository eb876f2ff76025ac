#include "pipeline/advice/fitting.hpp"

#include <algorithm>

namespace memplan {
namespace {

/// Drops each lever that the others fit without, starting with the one that asks most. `fitting` is
/// what all of them gave, and the first `kept` always stay. It stops at two, because the caller has
/// found that one is not enough.
Lever without_spare_levers(std::vector<Lever> levers, std::size_t kept, Lever fitting,
                           LeverTrials& trials) {
  for (std::size_t i = levers.size(); i-- > kept && levers.size() > 2;) {
    std::vector<Lever> fewer = levers;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    if (std::optional<Lever> still = trials.fit(joined(fewer))) {
      levers = std::move(fewer);
      fitting = *std::move(still);
    }
  }
  return fitting;
}

}  // namespace

std::optional<Lever> fit_alone(std::span<const Lever> free, LeverTrials& trials) {
  for (const Lever& lever : free) {
    if (std::optional<Lever> alone = trials.fit(lever)) return alone;
  }
  return std::nullopt;
}

std::optional<Lever> fit_together(std::span<const Lever> free, LeverTrials& trials) {
  const std::optional<Lever> all = free.size() > 1 ? trials.fit(joined(free)) : std::nullopt;
  if (!all) return std::nullopt;
  return without_spare_levers({free.begin(), free.end()}, 0, *all, trials);
}

std::optional<Lever> fit_by_recomputing(const Question& question, std::span<const Lever> free,
                                        LeverTrials& trials) {
  const std::optional<Lever> recompute = recompute_lever(question);
  if (!recompute) return std::nullopt;
  if (std::optional<Lever> alone = trials.fit(*recompute)) return alone;

  std::vector<Lever> levers{*recompute};
  // Recomputation refuses ties.
  std::ranges::copy_if(free, std::back_inserter(levers), [](const Lever& lever) {
    return lever.options.front().option != OptionId::ties;
  });
  const std::optional<Lever> all = levers.size() > 1 ? trials.fit(joined(levers)) : std::nullopt;
  if (!all) return std::nullopt;
  return without_spare_levers(std::move(levers), 1, *all, trials);
}

std::optional<Lever> fit_by_a_dimension(const Question& question, LeverTrials& trials) {
  for (const Dimension& dimension : dimensions_to_lower(question)) {
    if (std::optional<Lever> lowered = trials.fit(dimension)) return lowered;
  }
  return std::nullopt;
}

}  // namespace memplan
