#include "pack/search/improve.hpp"

#include <algorithm>
#include <queue>

#include "pack/rankings.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

/// How much of its budget a search may use. Half is free, and it earns the rest by gaining.
class Patience {
 public:
  /// With a capacity to meet, all of it is free.
  Patience(double budget, bool has_capacity)
      : budget_(budget), allowed_(has_capacity ? budget : std::max(budget / 2, least_steps)) {}

  /// A gain that took long to find makes a longer wait for the next one reasonable.
  void note_gain(std::uint64_t steps) {
    allowed_ = std::max(allowed_, (budget_ / 2) + (2 * static_cast<double>(steps)));
  }

  [[nodiscard]] bool has_ended(std::uint64_t steps) const {
    return static_cast<double>(steps) >= std::min(allowed_, budget_);
  }

 private:
  /// A budget of under a second is not worth saving on.
  static constexpr double least_steps = 3e8;

  double budget_;
  double allowed_;
};

/// No one ranking suited the whole instance, but one may suit a part. That is far quicker to find
/// out than a search is, so it is not charged to the effort. Returns whether the part now ends
/// within the goal.
bool fit_by_a_skyline(Part& part, const Instance& whole, Bytes goal) {
  // For such a part, the rankings would only repeat what they did on the whole.
  const bool is_most_of_whole = 2 * part.instance.items.size() > whole.items.size();
  if (is_most_of_whole || part.base > goal) return false;
  SkylinePacker skyline(part.instance);
  for (const Ranking ranking : all_rankings) {
    auto packing = skyline.try_to_beat(goal - part.base + 1, rank_items(part.instance, ranking));
    if (!packing) continue;
    part.packing = *std::move(packing);
    return true;
  }
  return false;
}

}  // namespace

StrategyResult improve(const Instance& instance, Packing packing, const SearchOptions& options,
                       Methods methods) {
  Bytes bound = instance.lower_bound;
  const auto goal = [&] { return options.goal(bound); };

  if (packing.arena <= goal() || !options.may_search() || !options.go_on(packing.arena, bound)) {
    return {std::move(packing), bound};
  }

  std::vector<Part> parts = split_into_parts(instance, packing, goal());
  std::vector<std::unique_ptr<Race>> races(parts.size());
  std::priority_queue<std::pair<Bytes, std::size_t>> by_top;
  for (std::size_t i = 0; i < parts.size(); ++i) by_top.emplace(parts[i].top(), i);

  // The bound is usually reachable, and a tight target prunes best.
  constexpr double longest_head_start = 1e8;
  const double budget = options.effort * steps_per_effort;
  const double head_start = std::min(budget / 2, longest_head_start);
  std::uint64_t steps = 0;
  Patience patience(budget, options.capacity.has_value());
  while (!by_top.empty() && by_top.top().first > goal() && !options.rules_out(bound)) {
    const bool is_spent = patience.has_ended(steps);
    if ((is_spent && !options.deadline) || !options.go_on(by_top.top().first, bound)) break;
    const std::size_t index = by_top.top().second;
    by_top.pop();
    if (!races[index] && methods == Methods::all &&
        fit_by_a_skyline(parts[index], instance, goal())) {
      patience.note_gain(steps);
      by_top.emplace(parts[index].top(), index);
      continue;
    }
    if (!races[index]) races[index] = std::make_unique<Race>(parts[index], methods, options.seed);
    const bool is_head_start = static_cast<double>(steps) < head_start && goal() == bound;
    const std::pair before(parts[index].top(), bound);
    steps += races[index]->run_round(bound, goal(), is_head_start, options.threads);
    if (before != std::pair(parts[index].top(), bound)) patience.note_gain(steps);
    by_top.emplace(parts[index].top(), index);
    if (parts[index].top() <= goal()) races[index].reset();
  }
  merge_parts(instance, parts, packing);
  return {std::move(packing), bound, steps};
}

}  // namespace memplan
