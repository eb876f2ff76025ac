#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "memplan/planner.hpp"

namespace memplan {

/// Gathers violations, up to as many as a person would read.
class Findings {
 public:
  void add(std::string message) {
    // A graph and its bodies share one header, whose faults each of them finds.
    const bool is_new =
        std::ranges::find(violations_, message, &Violation::message) == violations_.end();
    if (is_new && !is_full()) violations_.push_back({std::move(message)});
  }

  [[nodiscard]] bool is_full() const { return violations_.size() >= 20; }
  [[nodiscard]] std::vector<Violation> take() { return std::move(violations_); }

 private:
  std::vector<Violation> violations_;
};

}  // namespace memplan
