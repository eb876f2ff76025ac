#pragma once

#include <optional>

#include "lower/lower.hpp"
#include "pipeline/plan_graph.hpp"

namespace memplan {

/// A schedule, packed as rigid sets of boxes.
struct ShapedPacking {
  /// It has a buffer for each storage, and lists the permissions that were taken.
  Lowered lowered;
  /// Its offsets are for those buffers.
  Solution solution;
  /// Its time is a tick.
  Peak peak;
};

struct JoinChoice {
  /// Empty if no choice of joins keeps the pins apart.
  std::optional<ShapedPacking> best;
  /// No choice of this schedule's slices, overlaps and in-place pairs needs less. It may be 0.
  Bytes bound = 0;
};

/// Whether blocks of other shapes might pack better than the rectangles of `lowered`.
[[nodiscard]] bool may_gain_by_shapes(const Schedule& schedule, const Lowered& lowered,
                                      const Strategy& strategy);

/// Searches for the slices and in-place pairs to take: for the least arena, and then for the most
/// bytes that need no copy. With few it tries every choice. `rival` is an arena that is at hand.
[[nodiscard]] JoinChoice choose_joins(const Schedule& schedule, const Job& job,
                                      std::optional<Bytes> rival);

/// Raises the schedule's bound by search, up to `arena`. It holds for every choice, and also if
/// optional views are copied.
[[nodiscard]] Bytes prove_bound_of_shapes(const Schedule& schedule, const Job& job, Bytes arena);

}  // namespace memplan
