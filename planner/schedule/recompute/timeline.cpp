#include "schedule/recompute/timeline.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace memplan::recompute {
namespace {

constexpr std::size_t least_slots_per_run = 5;
constexpr std::size_t least_slots = 128;

Sequence without_free_slots(Sequence tasks) {
  std::erase(tasks, none);
  return tasks;
}

}  // namespace

Timeline::Timeline(const Program& program, const Sequence& sequence)
    : program_(&program),
      tasks_(std::bit_ceil(std::max(least_slots, least_slots_per_run * sequence.size())), none),
      runs_(program.tasks.size()),
      accesses_(program.stores.size()),
      place_in_repeated_(program.tasks.size()) {
  for (std::uint32_t store = 0; store < accesses_.size(); ++store) {
    if (program.stores[store].writer == none) apply_to_store(store, {.slot = 0}, true);
  }
  for (std::size_t i = 0; i < sequence.size(); ++i) {
    apply({sequence[i], static_cast<Slot>((i + 1) * end() / (sequence.size() + 1)), true});
  }
  for (std::uint32_t store = 0; store < accesses_.size(); ++store) {
    if (program.stores[store].is_kept) apply_to_store(store, {end(), true}, true);
  }

  std::vector<std::int64_t> changes(tasks_.size());
  for (const auto [begin, end, bytes] : ranges_) {
    changes[begin] += bytes;
    changes[end] -= bytes;
    byte_slots_ += static_cast<double>(bytes) * (end - begin);
  }
  load_ = LoadTree(changes);
  ranges_.clear();
}

void Timeline::insert(std::uint32_t task, Slot slot) {
  apply(edits_.emplace_back(task, slot, true));
}

void Timeline::erase(Slot slot) { apply(edits_.emplace_back(tasks_[slot], slot, false)); }

void Timeline::settle() {
  while (settled_ranges_ < ranges_.size()) add_to_load(ranges_[settled_ranges_++], 1);
}

void Timeline::keep() {
  settle();
  if (since_mark_) since_mark_->insert(since_mark_->end(), edits_.begin(), edits_.end());
  edits_.clear();
  ranges_.clear();
  settled_ranges_ = 0;
}

void Timeline::undo() {
  while (settled_ranges_ > 0) add_to_load(ranges_[--settled_ranges_], -1);
  for (const Edit& edit : std::views::reverse(edits_)) {
    apply({edit.task, edit.slot, !edit.is_insertion});
  }
  edits_.clear();
  ranges_.clear();
}

std::optional<Sequence> Timeline::marked_sequence() const {
  if (!since_mark_) return std::nullopt;
  Sequence tasks = tasks_;
  for (const Edit& edit : std::views::reverse(*since_mark_)) {
    tasks[edit.slot] = edit.is_insertion ? none : edit.task;
  }
  return without_free_slots(std::move(tasks));
}

Sequence Timeline::sequence() const { return without_free_slots(tasks_); }

std::pair<const Timeline::Access*, const Timeline::Access*> Timeline::around(std::uint32_t store,
                                                                             Slot slot) const {
  const std::vector<Access>& accesses = accesses_[store];
  const auto next = std::ranges::upper_bound(accesses, slot, {}, &Access::slot);
  return {next == accesses.begin() ? nullptr : &*(next - 1),
          next == accesses.end() ? nullptr : &*next};
}

void Timeline::apply(Edit edit) {
  const auto [index, slot, is_insertion] = edit;
  const Task& task = program_->tasks[index];
  apply_to_runs(edit);
  for (const auto [store, may_overwrite] : task.reads) {
    apply_to_store(store, {slot, true, may_overwrite}, is_insertion);
  }
  for (const std::uint32_t store : task.writes) apply_to_store(store, {slot}, is_insertion);
  if (task.workspace > 0) {
    ranges_.push_back({slot, slot + 1, is_insertion ? task.workspace : -task.workspace});
  }
}

void Timeline::apply_to_runs(Edit edit) {
  const auto [task, slot, is_insertion] = edit;
  tasks_[slot] = is_insertion ? task : none;
  std::vector<Slot>& runs = runs_[task];
  const auto place = std::ranges::lower_bound(runs, slot);
  if (is_insertion) {
    runs.insert(place, slot);
    if (runs.size() > 1) extra_cost_ += program_->tasks[task].cost;
    if (runs.size() != 2) return;
    place_in_repeated_[task] = static_cast<std::uint32_t>(repeated_.size());
    repeated_.push_back(task);
  } else {
    runs.erase(place);
    if (!runs.empty()) extra_cost_ -= program_->tasks[task].cost;
    if (runs.size() != 1) return;
    repeated_[place_in_repeated_[task]] = repeated_.back();
    place_in_repeated_[repeated_.back()] = place_in_repeated_[task];
    repeated_.pop_back();
  }
}

/// A store is live from each access through the next, if that is a read. So one access more or less
/// changes one range. A read that nothing has written counts from the start, while that lasts.
void Timeline::apply_to_store(std::uint32_t store, Access access, bool is_insertion) {
  std::vector<Access>& accesses = accesses_[store];
  auto next = std::ranges::lower_bound(accesses, access.slot, {}, &Access::slot);
  if (!is_insertion) next = accesses.erase(next);
  const auto end_if_last = [](const Access& each) {
    return each.slot + (each.may_overwrite ? 0 : 1);
  };
  const Slot earlier_end = next == accesses.begin() ? 0 : end_if_last(*(next - 1));
  const bool is_read_later = next != accesses.end() && next->is_read;
  if (is_insertion) accesses.insert(next, access);

  const std::int64_t bytes = program_->stores[store].bytes * (is_insertion ? 1 : -1);
  if (!is_read_later) {
    ranges_.push_back({access.is_read ? earlier_end : access.slot, end_if_last(access), bytes});
  } else if (!access.is_read) {
    ranges_.push_back({earlier_end, access.slot, -bytes});
  }
}

void Timeline::add_to_load(const Range& range, std::int64_t sign) {
  load_.add(range.begin, range.end, sign * range.bytes);
  byte_slots_ += static_cast<double>(sign * range.bytes) * (range.end - range.begin);
}

}  // namespace memplan::recompute
