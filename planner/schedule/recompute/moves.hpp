#pragma once

#include <vector>

#include "base/random.hpp"
#include "schedule/recompute/timeline.hpp"

namespace memplan::recompute {

/// Random edits that leave a timeline runnable. Each returns false if it has found nothing to do,
/// and whatever it did must then be undone.
class Moves {
 public:
  Moves(const Program& program, Timeline& timeline, Random& random);

  /// Ends a store that is live at the slot at its last use before it, and makes it again for the
  /// next. Its writer may have some of its own inputs made again too.
  [[nodiscard]] bool drop_store_at(Slot slot);
  /// With whatever ran only to feed it.
  [[nodiscard]] bool remove_rerun();
  [[nodiscard]] bool shift_run();

 private:
  /// Both ends are outside it.
  struct Window {
    Slot after = 0;
    Slot before = 0;
  };

  [[nodiscard]] std::uint32_t draw_store();
  [[nodiscard]] Slot draw_rerun();
  [[nodiscard]] Slot first_run(std::uint32_t task) const { return timeline_.runs_of(task).front(); }
  [[nodiscard]] Window window_of_rerun(std::uint32_t task) const;
  [[nodiscard]] Window window_of_first_run(std::uint32_t task) const;
  /// The last one in the window, or `none`.
  [[nodiscard]] Slot last_free_slot(Window window) const;
  /// The first read of what a run writes, or `none`.
  [[nodiscard]] Slot first_read_of(Slot run) const;
  [[nodiscard]] Slot draw_destination(Slot run, Window window);

  [[nodiscard]] bool rerun_before(std::uint32_t task, Slot reader, Slot crowded,
                                  std::int64_t freed);
  [[nodiscard]] bool is_worth_making(std::uint32_t store, Slot reader, Slot crowded,
                                     std::int64_t freed);
  void remove_with_feeders(Slot run);
  void remove_if_unread(std::uint32_t task, Slot before);

  const Program& program_;
  Timeline& timeline_;
  Random& random_;
  /// The stores that can be made again, and a running sum of their weights in a draw.
  std::vector<std::uint32_t> droppable_;
  std::vector<double> weights_so_far_;
  std::size_t reruns_left_ = 0;
};

}  // namespace memplan::recompute
