#pragma once

#include "base/work_budget.hpp"
#include "pack/streams/stream_conflicts.hpp"

// No arena is smaller than some buffers that all conflict. These find heavy sets of them.
namespace memplan {

/// A quick search. It starts from the peak of the single order, and moves one stream at a time to
/// where most is live.
[[nodiscard]] Bytes concurrent_lower_bound(const StreamConflicts& conflicts);

/// Raises `bound` to the heaviest such set of the items, if the budget lasts. It looks first where
/// `packing` is highest.
[[nodiscard]] Bytes heaviest_conflicting_set(const StreamConflicts& conflicts,
                                             const Packing& packing, Bytes bound,
                                             WorkBudget budget);

}  // namespace memplan
