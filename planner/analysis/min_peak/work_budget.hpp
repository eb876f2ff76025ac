#pragma once

#include <algorithm>
#include <cstdint>

namespace memplan::ordering {

/// Counts work instead of time, so that a search ends at the same place on every machine.
class WorkBudget {
 public:
  explicit WorkBudget(std::uint64_t units) : left_(units) {}

  void spend(std::uint64_t units) { left_ -= std::min(left_, units); }
  [[nodiscard]] std::uint64_t left() const { return left_; }
  [[nodiscard]] bool is_spent() const { return left_ == 0; }

 private:
  std::uint64_t left_;
};

}  // namespace memplan::ordering
