#pragma once

#include <optional>
#include <vector>

#include "memplan/planner.hpp"
#include "pack/boxes/box_instance.hpp"
#include "pack/strategies.hpp"

namespace memplan {

/// What is proved of one problem.
struct ProblemBound {
  /// No packing is smaller.
  Bytes arena = 0;
  /// The most bytes that were found to be live at once, on any number of streams.
  Bytes live_together = 0;
};

struct Solution {
  ProblemBound bound;
  /// Empty, like `offsets`, if the bound rules the capacity out.
  std::optional<Bytes> arena;
  /// For each of the problem's buffers.
  std::vector<Bytes> offsets;
  Bytes base_alignment = 1;
  /// What the strategy keeps for the next bucket.
  std::vector<ReservedBlock> reserved;
  /// The work of the search, as in `StrategyResult`.
  std::uint64_t steps = 0;
};

/// Bounds one problem at once, and packs it when asked.
class Packer {
 public:
  /// Throws `Error` for a misaligned pin, or sizes that overflow.
  Packer(const Problem& problem, Bytes alignment);

  /// Two pins that overlap while both are live. Such a problem cannot be packed.
  [[nodiscard]] const std::optional<Error>& pin_collision() const { return pin_collision_; }
  [[nodiscard]] ProblemBound bound() const;
  /// Without its residents.
  [[nodiscard]] Peak peak() const;

  /// Throws the `pin_collision`, or `Error` if the strategy cannot do this problem.
  [[nodiscard]] Solution pack(const Strategy& strategy, SearchOptions search) const;

 private:
  [[nodiscard]] StrategyResult run(const Strategy& strategy, const SearchOptions& search) const;
  [[nodiscard]] StrategyResult run_on_boxes(const Strategy& strategy, const BoxInstance& boxes,
                                            const SearchOptions& search) const;
  [[nodiscard]] Bytes least_arena() const {
    return boxes_ ? boxes_->lower_bound() : instance_.lower_bound;
  }
  [[nodiscard]] Bytes peak_load() const {
    return boxes_ ? boxes_->peak_load() : instance_.peak_load;
  }

  Problem problem_;
  Bytes floor_;
  /// Of the enclosing rectangles, if the problem has boxes.
  Instance instance_;
  std::optional<BoxInstance> boxes_;
  std::optional<Error> pin_collision_;
};

}  // namespace memplan
