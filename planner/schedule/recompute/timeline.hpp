#pragma once

#include <optional>
#include <span>
#include <vector>

#include "schedule/recompute/load_tree.hpp"
#include "schedule/recompute/program.hpp"

namespace memplan::recompute {

using Slot = std::uint32_t;

/// A sequence of runs with its load and its cost, kept up to date as runs come and go.
///
/// The runs lie in slots with free ones between them, so that adding one moves no other. Edits are
/// on trial until `keep` or `undo`. The caller sees to it that the sequence is runnable by then.
class Timeline {
 public:
  struct Access {
    Slot slot = 0;
    bool is_read = false;
    bool may_overwrite = false;
  };

  Timeline(const Program& program, const Sequence& sequence);

  void insert(std::uint32_t task, Slot slot);
  void erase(Slot slot);
  /// Brings `load` and `mean_load` up to date with the edits. Nothing else needs it.
  void settle();
  void keep();
  void undo();

  /// Remembers the sequence as it was last kept, without copying it.
  void mark() { since_mark_.emplace(); }
  [[nodiscard]] std::optional<Sequence> marked_sequence() const;
  [[nodiscard]] Sequence sequence() const;

  /// Runs lie after slot 0, where the inputs are written, and before this one.
  [[nodiscard]] Slot end() const { return static_cast<Slot>(tasks_.size()) - 2; }
  /// `none` for a free slot.
  [[nodiscard]] std::uint32_t task_at(Slot slot) const { return tasks_[slot]; }
  [[nodiscard]] std::span<const Slot> runs_of(std::uint32_t task) const { return runs_[task]; }
  [[nodiscard]] std::span<const std::uint32_t> repeated_tasks() const { return repeated_; }
  /// The last access to a store at a slot or before it, and the first after it. Either may be null.
  [[nodiscard]] std::pair<const Access*, const Access*> around(std::uint32_t store,
                                                               Slot slot) const;

  [[nodiscard]] double extra_cost() const { return extra_cost_; }
  [[nodiscard]] const LoadTree& load() const { return load_; }
  [[nodiscard]] double mean_load() const { return byte_slots_ / end(); }

 private:
  /// `task` came to a slot, or left it.
  struct Edit {
    std::uint32_t task = 0;
    Slot slot = 0;
    bool is_insertion = false;
  };
  struct Range {
    Slot begin = 0;
    Slot end = 0;
    std::int64_t bytes = 0;
  };

  void apply(Edit edit);
  void apply_to_runs(Edit edit);
  void apply_to_store(std::uint32_t store, Access access, bool is_insertion);
  void add_to_load(const Range& range, std::int64_t sign);

  const Program* program_;
  std::vector<std::uint32_t> tasks_;
  std::vector<std::vector<Slot>> runs_;
  std::vector<std::vector<Access>> accesses_;
  std::vector<std::uint32_t> repeated_;
  /// For each task among those, where it is.
  std::vector<std::uint32_t> place_in_repeated_;
  double extra_cost_ = 0;
  double byte_slots_ = 0;
  LoadTree load_;

  // Of the edits that are on trial.
  std::vector<Edit> edits_;
  std::vector<Range> ranges_;
  std::size_t settled_ranges_ = 0;

  std::optional<std::vector<Edit>> since_mark_;
};

}  // namespace memplan::recompute
