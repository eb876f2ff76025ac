#pragma once

#include <chrono>
#include <csignal>
#include <optional>

#include "memplan/planner.hpp"

namespace memplan::cli {

/// Watches one search. On a terminal it shows progress after the first second. From the first
/// report on, Ctrl-C ends the search rather than the program; a second one ends the program.
class SearchMonitor {
 public:
  SearchMonitor() = default;
  SearchMonitor(const SearchMonitor&) = delete;
  SearchMonitor& operator=(const SearchMonitor&) = delete;
  ~SearchMonitor();

  /// For `PlanOptions::on_progress`.
  [[nodiscard]] bool report(const Progress& progress);
  [[nodiscard]] static bool was_interrupted();

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  Clock::time_point next_line_ = start_ + std::chrono::seconds(1);
  std::optional<struct sigaction> old_action_;
};

}  // namespace memplan::cli
