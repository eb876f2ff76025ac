#include "schedule/recompute/moves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace memplan::recompute {
namespace {

constexpr std::size_t longest_chain = 24;
constexpr int draws_for_a_live_store = 8;

}  // namespace

Moves::Moves(const Program& program, Timeline& timeline, Random& random)
    : program_(program), timeline_(timeline), random_(random) {
  double weight = 0;
  for (std::uint32_t store = 0; store < program.stores.size(); ++store) {
    const auto [bytes, writer, is_kept] = program.stores[store];
    if (bytes == 0 || writer == none || !program.tasks[writer].may_rerun) continue;
    droppable_.push_back(store);
    weights_so_far_.push_back(weight += std::sqrt(static_cast<double>(bytes)));
  }
}

/// Large ones matter most, but the last bytes of a tight fit come from small ones.
std::uint32_t Moves::draw_store() {
  if (random_.below(3) == 0) return droppable_[random_.below(droppable_.size())];
  const double drawn = random_.fraction() * weights_so_far_.back();
  return *(droppable_.begin() +
           (std::ranges::lower_bound(weights_so_far_, drawn) - weights_so_far_.begin()));
}

Slot Moves::draw_rerun() {
  const std::span<const std::uint32_t> repeated = timeline_.repeated_tasks();
  if (repeated.empty()) return none;
  const std::span<const Slot> runs = timeline_.runs_of(repeated[random_.below(repeated.size())]);
  return runs[1 + random_.below(runs.size() - 1)];
}

Moves::Window Moves::window_of_rerun(std::uint32_t task) const {
  Window window{first_run(task), timeline_.end()};
  for (const std::uint32_t update : program_.tasks[task].deadlines) {
    window.before = std::min(window.before, first_run(update));
  }
  return window;
}

Moves::Window Moves::window_of_first_run(std::uint32_t index) const {
  const Task& task = program_.tasks[index];
  Window window{0, timeline_.end()};
  for (const std::uint32_t other : task.predecessors) {
    window.after = std::max(window.after, first_run(other));
  }
  for (const std::uint32_t other : task.guarded) {
    window.after = std::max(window.after, timeline_.runs_of(other).back());
  }
  for (const std::uint32_t other : task.successors) {
    window.before = std::min(window.before, first_run(other));
  }
  return window;
}

Slot Moves::last_free_slot(Window window) const {
  for (Slot slot = window.before; slot > window.after + 1;) {
    if (timeline_.task_at(--slot) == none) return slot;
  }
  return none;
}

Slot Moves::first_read_of(Slot run) const {
  Slot first = none;
  for (const std::uint32_t store : program_.tasks[timeline_.task_at(run)].writes) {
    const Timeline::Access* next = timeline_.around(store, run).second;
    if (next != nullptr && next->is_read) first = std::min(first, next->slot);
  }
  return first;
}

bool Moves::drop_store_at(Slot slot) {
  for (int draw = 0; draw < draws_for_a_live_store && !droppable_.empty(); ++draw) {
    const std::uint32_t store = draw_store();
    const auto [last, next] = timeline_.around(store, slot);
    if (last == nullptr || last->slot == slot || next == nullptr || !next->is_read) continue;
    reruns_left_ = 1 + random_.below(longest_chain);
    return rerun_before(program_.stores[store].writer, next->slot, slot,
                        program_.stores[store].bytes);
  }
  return false;
}

/// `freed` is what the whole chain takes off the `crowded` slot.
bool Moves::rerun_before(std::uint32_t task, Slot reader, Slot crowded, std::int64_t freed) {
  Window window = window_of_rerun(task);
  window.before = std::min(window.before, reader);
  const Slot slot = last_free_slot(window);
  if (slot == none) return false;
  --reruns_left_;
  timeline_.insert(task, slot);
  for (const Read& read : program_.tasks[task].reads) {
    if (reruns_left_ == 0 || !is_worth_making(read.store, slot, crowded, freed)) continue;
    // If there is no room for that, the store is kept instead.
    static_cast<void>(rerun_before(program_.stores[read.store].writer, slot, crowded, freed));
  }
  remove_if_unread(task, slot);
  // The new run may serve in the place of a later one.
  const std::span<const Slot> runs = timeline_.runs_of(task);
  const auto later = std::ranges::upper_bound(runs, slot);
  if (later != runs.end() && random_.below(2) == 0) remove_with_feeders(*later);
  return true;
}

bool Moves::is_worth_making(std::uint32_t store, Slot reader, Slot crowded, std::int64_t freed) {
  const auto [bytes, writer, is_kept] = program_.stores[store];
  if (writer == none || !program_.tasks[writer].may_rerun) return false;
  const Timeline::Access* last = timeline_.around(store, reader - 1).first;
  const Timeline::Access* next = timeline_.around(store, reader).second;
  const bool is_live_anyway = next != nullptr && next->is_read;
  if (is_live_anyway || last->slot >= crowded) return random_.below(32) == 0;
  // The more of the gain that keeping it would take back, the likelier.
  const double share = static_cast<double>(bytes) / static_cast<double>(freed);
  return random_.fraction() < std::clamp(share, 0.03, 0.8);
}

bool Moves::remove_rerun() {
  const Slot run = draw_rerun();
  if (run != none) remove_with_feeders(run);
  return run != none;
}

void Moves::remove_with_feeders(Slot run) {
  const Task& task = program_.tasks[timeline_.task_at(run)];
  timeline_.erase(run);
  for (const Read& read : task.reads) {
    const std::uint32_t writer = program_.stores[read.store].writer;
    if (writer != none) remove_if_unread(writer, run);
  }
}

/// Takes the task's last run before a slot.
void Moves::remove_if_unread(std::uint32_t task, Slot before) {
  const std::span<const Slot> runs = timeline_.runs_of(task);
  const auto next = std::ranges::lower_bound(runs, before);
  if (runs.size() < 2 || next == runs.begin() || first_read_of(*(next - 1)) != none) return;
  const bool is_first = next - 1 == runs.begin();
  if (is_first && (program_.is_order_fixed || *next >= window_of_first_run(task).before)) return;
  remove_with_feeders(*(next - 1));
}

Slot Moves::draw_destination(Slot run, Window window) {
  if (random_.below(4) == 0) {
    window.before = std::min(window.before, first_read_of(run));
    return last_free_slot(window);
  }
  // Each doubling of the distance is as likely as the last.
  const bool is_later = random_.below(2) == 0;
  const Slot room = is_later ? window.before - run - 1 : run - window.after - 1;
  if (room == 0) return none;
  const std::uint64_t reach = std::uint64_t{8} << random_.below(std::bit_width(room));
  const auto distance = static_cast<Slot>(1 + random_.below(std::min<std::uint64_t>(reach, room)));
  window.before = (is_later ? run + distance : run - distance) + 1;
  return last_free_slot(window);
}

bool Moves::shift_run() {
  const bool takes_first_run = !program_.is_order_fixed && random_.below(3) > 0;
  const Slot run = takes_first_run
                       ? first_run(static_cast<std::uint32_t>(random_.below(program_.tasks.size())))
                       : draw_rerun();
  if (run == none) return false;
  const std::uint32_t task = timeline_.task_at(run);
  Window window = takes_first_run ? window_of_first_run(task) : window_of_rerun(task);
  if (takes_first_run && timeline_.runs_of(task).size() > 1) {
    window.before = std::min(window.before, timeline_.runs_of(task)[1]);
  }
  const Slot destination = draw_destination(run, window);
  if (destination == none) return false;
  timeline_.erase(run);
  timeline_.insert(task, destination);
  return true;
}

}  // namespace memplan::recompute
