#pragma once

#include <algorithm>
#include <chrono>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>

#include "memplan/planner.hpp"
#include "pack/instance.hpp"

namespace memplan {

/// A few seconds of one core.
inline constexpr double steps_per_effort = 1.5e9;

/// Memory that a strategy holds on to. Blocks sort by size, and then by address.
struct ReservedBlock {
  Bytes size = 0;
  Bytes address = 0;

  friend auto operator<=>(const ReservedBlock&, const ReservedBlock&) = default;
};

/// What a strategy may spend, and when it may stop.
struct SearchOptions {
  using Clock = std::chrono::steady_clock;

  /// Any arena that is no larger will do.
  std::optional<Bytes> capacity;
  /// So will one of this size, though missing it rules nothing out.
  Bytes good_enough = 0;
  double effort = 1;
  /// Replaces `effort`.
  std::optional<Clock::time_point> deadline;
  unsigned threads = 1;
  std::uint64_t seed = 0;
  /// Returns false to stop.
  std::function<bool(const Progress&)> on_progress;
  /// What the strategy kept from the buckets before this one.
  std::vector<ReservedBlock> reserved;

  [[nodiscard]] Bytes goal(Bytes bound) const {
    return std::max({bound, good_enough, capacity.value_or(0)});
  }
  [[nodiscard]] bool rules_out(Bytes bound) const { return capacity && *capacity < bound; }
  [[nodiscard]] bool may_search() const { return deadline || effort > 0; }

  /// Reports progress, and says whether the caller and the clock allow more.
  [[nodiscard]] bool go_on(const Progress& progress) const {
    if (on_progress && !on_progress(progress)) return false;
    return !deadline || Clock::now() < *deadline;
  }
  [[nodiscard]] bool go_on(Bytes best_arena, Bytes bound) const {
    return go_on({best_arena, bound});
  }

  /// For a search whose arena is not the plan's. It stops when this one must, which has to outlive
  /// it.
  [[nodiscard]] SearchOptions with_share_of_effort(double share) const;

  /// For a stage that has no arena to report. It says whether to go on, and allows this share of
  /// the time that is left now.
  [[nodiscard]] std::function<bool()> permit(double share) const;
};

/// Starts the clock of the time limit. `options` must outlive the result. Throws `Error` for a bad
/// effort or limit.
[[nodiscard]] SearchOptions search_options_of(const PlanOptions& options);

struct StrategyResult {
  Packing packing;
  /// The instance's own, or a higher one that was proved.
  Bytes lower_bound = 0;
  /// The work of the search. A step is roughly two nanoseconds.
  std::uint64_t steps = 0;
  /// What the strategy keeps for the next bucket.
  std::vector<ReservedBlock> reserved;
  /// On several streams: the bound before any search raised it.
  Bytes live_together = 0;
};

}  // namespace memplan
