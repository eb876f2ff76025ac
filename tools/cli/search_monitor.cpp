#include "cli/search_monitor.hpp"

#include <fmt/core.h>

#include <atomic>

#include "cli/console.hpp"
#include "memplan/text.hpp"

namespace memplan::cli {
namespace {

std::atomic<bool> is_interrupted = false;

void on_interrupt(int /*signal*/) { is_interrupted = true; }

std::string describe(const Progress& progress) {
  if (const auto cost = progress.extra_cost_percent) {
    return fmt::format("choosing reruns, now at {:.2f}% extra cost", *cost);
  }
  if (progress.best_arena == 0) return "choosing an order";
  const auto gap = static_cast<double>(progress.best_arena - progress.lower_bound);
  return fmt::format("best {}, bound {}, gap {:.2f}%", human_bytes(progress.best_arena),
                     human_bytes(progress.lower_bound),
                     100 * gap / static_cast<double>(progress.lower_bound));
}

}  // namespace

SearchMonitor::~SearchMonitor() {
  show_status("");
  if (old_action_) sigaction(SIGINT, &*old_action_, nullptr);
}

bool SearchMonitor::report(const Progress& progress) {
  if (!old_action_) {
    struct sigaction action{};
    action.sa_handler = on_interrupt;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, &old_action_.emplace());
  }
  if (const Clock::time_point now = Clock::now(); now >= next_line_) {
    next_line_ = now + std::chrono::milliseconds(200);
    show_status(fmt::format("{:.0f} s: {} (Ctrl-C takes the best)",
                            std::chrono::duration<double>(now - start_).count(),
                            describe(progress)));
  }
  return !was_interrupted();
}

bool SearchMonitor::was_interrupted() { return is_interrupted; }

}  // namespace memplan::cli
