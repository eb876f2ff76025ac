#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

namespace memplan {

[[nodiscard]] inline std::uint64_t scaled_work(std::uint64_t units, double effort) {
  if (!(effort > 0)) return 0;
  return static_cast<std::uint64_t>(std::min(static_cast<double>(units) * effort, 1e18));
}

/// Counts work instead of time, so that a search ends at the same place on every machine.
class WorkBudget {
 public:
  /// `may_go_on` is asked now and then, and spends the whole budget by returning false.
  explicit WorkBudget(std::uint64_t units, std::function<bool()> may_go_on = nullptr)
      : left_(units), may_go_on_(std::move(may_go_on)) {}

  void spend(std::uint64_t units) {
    constexpr std::uint64_t between_questions = std::uint64_t{1} << 17U;
    const std::uint64_t before = std::exchange(left_, left_ - std::min(left_, units));
    const bool is_time_to_ask = before / between_questions != left_ / between_questions;
    if (is_time_to_ask && may_go_on_ && !may_go_on_()) left_ = 0;
  }

  /// A budget for a part of the work. What it spends is not taken from this one.
  [[nodiscard]] WorkBudget part(std::uint64_t units) const { return WorkBudget(units, may_go_on_); }

  [[nodiscard]] std::uint64_t left() const { return left_; }
  [[nodiscard]] bool is_spent() const { return left_ == 0; }

 private:
  std::uint64_t left_;
  std::function<bool()> may_go_on_;
};

}  // namespace memplan
