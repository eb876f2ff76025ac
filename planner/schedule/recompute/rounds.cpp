#include "schedule/recompute/rounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace memplan::recompute {
namespace {

/// No one temperature suits every graph: a few large tensors need heat, and many small ones calm.
constexpr std::array temperatures{0.1, 1.0, 0.3, 3.0, 0.1, 1.0, 0.3, 0.03};
constexpr std::size_t rounds_from_start = 2;
/// Rounds go on past those temperatures only while packing is all that keeps them from the aim.
constexpr std::size_t most_rounds = 20;
constexpr double extra_temperature = 0.1;

// For one round, at an effort of 1.
constexpr double moves_per_task = 100;
constexpr double moves_for_a_small_graph = 120'000;
/// Beyond this, moves grow with the root of the tasks. The start is good, and each move is slower.
constexpr double tasks_of_a_large_graph = 2000;
/// A move takes longer among tasks that have more than these, so there are fewer.
constexpr double usual_operands = 4;

constexpr double weight_if_packed_well = 0.02;
constexpr double weight_if_packed_badly = 2;

std::uint64_t moves_for(const Program& program, double effort) {
  const auto tasks = static_cast<double>(program.tasks.size());
  const double counted_tasks = std::min(tasks, std::sqrt(tasks * tasks_of_a_large_graph));
  const double least = std::min(moves_for_a_small_graph, 25 * tasks * tasks);
  double operands = 1;
  for (const Task& task : program.tasks)
    operands += static_cast<double>(task.reads.size() + task.writes.size());
  const double share = std::min(1.0, usual_operands * tasks / operands);
  const double moves = effort * share * std::max(moves_per_task * counted_tasks, least);
  return static_cast<std::uint64_t>(std::min(moves, 1e18));
}

}  // namespace

Rounds::Rounds(const Program& program, Sequence start, Annealing annealing, double effort)
    : program_(program),
      start_(std::move(start)),
      aim_(annealing.goal),
      annealing_(std::move(annealing)) {
  annealing_.moves = moves_for(program, effort);
  annealing_.weight_of_mean_load = weight_if_packed_well;
}

std::optional<Annealed> Rounds::next() {
  const bool is_extra = count_ >= temperatures.size();
  if (is_extra && (has_met_ || !has_missed_ || count_ == most_rounds)) return std::nullopt;
  annealing_.temperature = is_extra ? extra_temperature : temperatures[count_];
  ++annealing_.seed;
  ++count_;
  return anneal(program_, count_ <= rounds_from_start ? start_ : last_packed_.value_or(start_),
                annealing_);
}

void Rounds::learn(const Annealed& found, std::int64_t arena, double extra_cost) {
  last_packed_ = found.sequence;
  const std::int64_t added = arena - found.load;
  if (added > found.load / 200) annealing_.weight_of_mean_load = weight_if_packed_badly;
  if (!aim_.load) {
    const double overspent = extra_cost - aim_.extra_cost;
    if (overspent > 0) annealing_.goal.extra_cost = std::max(found.extra_cost - overspent, 0.0);
    return;
  }
  has_met_ = has_met_ || arena <= *aim_.load;
  has_missed_ = found.load <= *aim_.load && arena > *aim_.load;
  if (found.load > *aim_.load || (margin_ == 0 && !has_missed_)) return;
  const bool is_last_chance = count_ >= temperatures.size();
  margin_ = is_last_chance ? std::max(margin_, added) + (added / 4) : (margin_ + added + 1) / 2;
  annealing_.goal.load = *aim_.load - margin_;
  // Or the next round would only find the same sequence again.
  if (has_missed_) annealing_.goal.load = std::min(*aim_.load - margin_, found.load - 1);
}

}  // namespace memplan::recompute
