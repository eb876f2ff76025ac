#include "memplan/advise.hpp"

#include <algorithm>
#include <numeric>

#include "pipeline/advice/fitting.hpp"

namespace memplan {
namespace {

/// Most of what recomputing can save on a training step costs less than this.
constexpr std::string_view sample_extra_cost = "25%";
constexpr std::string_view sample_effort = "0.1";

class Adviser {
 public:
  Adviser(const Question& question, InputReader read)
      : question_(question), trials_(question, std::move(read)) {}

  Advice advise() {
    const PlanOptions& options = question_.options;
    const Outcome unlimited = plan_input(question_.input, without_limit(options));
    if (!unlimited.plan) throw Error("the input fits in no memory, however large; make it smaller");
    const auto has_capacity = [](const Memory& memory) { return memory.capacity.has_value(); };
    Advice advice{
        .plan = *unlimited.plan,
        .has_limit = options.capacity || std::ranges::any_of(options.memories, has_capacity)};
    measure_free_levers(advice);
    measure_last_resorts(advice);
    std::ranges::stable_sort(advice.levers, {}, &Lever::arena_bytes);
    if (advice.has_limit) advice.fitting = find_fitting();
    return advice;
  }

 private:
  void measure_free_levers(Advice& advice) {
    const Bytes before = advice.plan.arena_bytes();
    for (const Lever& lever : free_levers(question_)) {
      // Slices can keep a search busy for long over the last few bytes.
      const bool is_slices = lever.options.front().option == OptionId::slices;
      if (is_slices && !trials_.may_reach(lever, before - (before / 1000))) {
        applying_.push_back(lever);
        continue;
      }
      const std::optional<Lever> measured = trials_.measure(lever);
      if (!measured) continue;
      advice.levers.push_back(*measured);
      applying_.push_back(lever);
      if (measured->arena_bytes < before) saving_.push_back(lever);
      if (measured->arena_bytes < before - (before / 20)) saving_much_.push_back(lever);
    }
    if (saving_.size() < 2) return;
    const std::optional<Lever> all = trials_.measure(joined(saving_));
    const Bytes best_alone = std::ranges::min(advice.levers, {}, &Lever::arena_bytes).arena_bytes;
    if (all && all->arena_bytes < best_alone) advice.combined = all;
  }

  void measure_last_resorts(Advice& advice) {
    std::vector<Lever> levers;
    if (std::optional<Lever> recompute = recompute_lever(question_)) {
      recompute->options.push_back({OptionId::max_extra_cost, std::string(sample_extra_cost)});
      // A whole search takes many times as long as all the other levers do.
      const PlanOptions& options = question_.options;
      if (!question_.settles(OptionId::effort) && !options.time_limit && options.effort == 1)
        recompute->options.push_back({OptionId::effort, std::string(sample_effort)});
      levers.push_back(*recompute);
    }
    for (const Dimension& dimension : dimensions_to_lower(question_)) {
      const auto [least, most] = dimension.values;
      levers.push_back(
          dimension.lowered_to(std::max(least, std::midpoint<std::uint64_t>(0, most))));
    }
    for (const Lever& lever : levers) {
      if (const auto measured = trials_.measure(lever)) advice.levers.push_back(*measured);
    }
  }

  std::optional<Lever> find_fitting() {
    std::optional<Lever> fitting = trials_.fit(Lever());
    if (!fitting) fitting = fit_alone(applying_, trials_);
    if (!fitting) fitting = fit_together(saving_much_, trials_);
    // A lever that saves nothing at one peak may still help at the next.
    if (!fitting && applying_.size() > saving_much_.size())
      fitting = fit_together(applying_, trials_);
    if (!fitting) fitting = fit_by_recomputing(question_, saving_, trials_);
    if (!fitting) fitting = fit_by_a_dimension(question_, trials_);
    return fitting;
  }

  const Question& question_;
  LeverTrials trials_;
  /// The free levers that apply, those that gave a smaller one, and those that saved 5%.
  std::vector<Lever> applying_;
  std::vector<Lever> saving_;
  std::vector<Lever> saving_much_;
};

}  // namespace

Advice advise(const InputFiles& files, const PlanOptions& options,
              std::span<const OptionId> settled) {
  const InputReader read = input_reader(files);
  const Input input = read(files);
  return Adviser({input, if_readable_again(files), options, settled}, read).advise();
}

Advice advise_input(const Input& input, const PlanOptions& options,
                    std::span<const OptionId> settled) {
  return Adviser({input, nullptr, options, settled}, nullptr).advise();
}

}  // namespace memplan
