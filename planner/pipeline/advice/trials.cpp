#include "pipeline/advice/trials.hpp"

#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "memplan/fit.hpp"
#include "memplan/report.hpp"

namespace memplan {
namespace {

bool is_for_loading(const OptionValue& given) {
  using enum OptionId;
  return std::ranges::count(std::array{dims, where, ties, slices, overlap_ops, gaps},
                            given.option) > 0;
}

template <class Options>
void set_value(Options& options, const OptionValue& given) {
  set_option(options, given.option, given.value.empty() ? "true" : given.value);
}

InputFiles files_with(std::span<const OptionValue> values, InputFiles files) {
  files.options = without_notes(files.options);
  for (const OptionValue& given : values) {
    const std::string_view text = given.value;
    if (given.option == OptionId::dims) {
      Bucket& bucket = files.buckets.front();
      const std::size_t equals = text.rfind('=');
      set_dim(given.value.substr(0, equals), text.substr(equals + 1), bucket.dims, bucket.domain);
    } else if (given.option == OptionId::overlap_ops) {
      for (const std::string_view type : words_of(text, ","))
        files.options.overlap_ops.emplace_back(type);
    } else {
      set_value(files.options, given);
    }
  }
  return files;
}

PlanOptions options_with(const Lever& lever, PlanOptions options) {
  for (const OptionValue& given : lever.options) {
    if (!is_for_loading(given)) set_value(options, given);
  }
  return without_notes(options);
}

/// The caller did not ask for a lever, so it is no fault if the input rules one out.
template <class Action>
void unless_refused(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
  }
}

Lever with_result(Lever lever, const Plan& plan) {
  lever.arena_bytes = plan.arena_bytes();
  if (const auto& paid = plan.recomputation()) lever.extra_cost_percent = paid->extra_cost_percent;
  return lever;
}

}  // namespace

PlanOptions without_limit(PlanOptions options) {
  options.capacity.reset();
  options.recompute = options.recompute && options.max_extra_cost;
  for (Memory& memory : options.memories) {
    if (memory.capacity) memory.capacity = max_memory_bytes;
  }
  return options;
}

std::optional<Lever> LeverTrials::measure(Lever lever) {
  const Input* input = input_with(lever);
  if (input == nullptr) return std::nullopt;
  const PlanOptions options = without_limit(options_with(lever, question_.options));
  const std::array only{lever.options.front().option};
  if (lever.options.size() == 1 && !idle_options(*input, options, only).empty()) {
    return std::nullopt;
  }
  return plan_with(std::move(lever), options);
}

bool LeverTrials::may_reach(const Lever& lever, Bytes arena) {
  PlanOptions options = without_limit(options_with(lever, question_.options));
  if (!options.memories.empty() || options.recompute) return true;
  options.capacity = arena;
  options.effort = 0;
  options.time_limit.reset();
  return plan_with(lever, options) || lower_bounds_.back().second <= arena;
}

std::optional<Lever> LeverTrials::fit(Lever lever) {
  const PlanOptions options = options_with(lever, question_.options);
  // A bound that was proved without reruns says nothing of a plan with them.
  if (options.capacity && !options.recompute) {
    for (const auto& [tried, bound] : lower_bounds_) {
      if (tried == lever.options && bound > *options.capacity) return std::nullopt;
    }
  }
  return plan_with(std::move(lever), options);
}

std::optional<Lever> LeverTrials::fit(const Dimension& dimension) {
  std::optional<Lever> best;
  if (!dimension.is_range) {
    unless_refused([&] {
      const Outcome outcome = fit_dim(files_with({}, *question_.files), dimension.name,
                                      without_notes(question_.options))
                                  .outcome;
      if (outcome.plan && outcome.fitted_dim)
        best = with_result(dimension.fitted_at(outcome.fitted_dim->value), *outcome.plan);
    });
    return best;
  }
  // `high` does not fit, and nothing below `low` is left to try.
  for (auto [low, high] = dimension.values; low < high;) {
    const std::uint64_t middle = std::midpoint(low, high);
    const Lever lever = dimension.fitted_at(middle);
    const bool is_below_conditions = input_with(lever) == nullptr;
    const std::optional<Lever> tried = fit(lever);
    if (tried) best = tried;
    if (tried || is_below_conditions) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return best;
}

const Input* LeverTrials::input_with(const Lever& lever) {
  std::vector<OptionValue> loading;
  std::ranges::copy_if(lever.options, std::back_inserter(loading), is_for_loading);
  if (loading.empty()) return &question_.input;
  if (loading != read_with_) {
    read_with_ = loading;
    last_read_.reset();
    unless_refused([&] { last_read_ = read_(files_with(loading, *question_.files)); });
  }
  return last_read_ ? &*last_read_ : nullptr;
}

std::optional<Lever> LeverTrials::plan_with(Lever lever, const PlanOptions& options) {
  const Input* input = input_with(lever);
  Outcome outcome;
  if (input != nullptr) unless_refused([&] { outcome = plan_input(*input, options); });
  lower_bounds_.emplace_back(lever.options, outcome.lower_bound);
  if (!outcome.plan) return std::nullopt;
  return with_result(std::move(lever), *outcome.plan);
}

}  // namespace memplan
