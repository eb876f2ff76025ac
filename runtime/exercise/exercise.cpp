#include "memplan/exercise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/mix_bits.hpp"
#include "exercise/diagnosis.hpp"
#include "exercise/interleavings.hpp"
#include "exercise/kept_state.hpp"
#include "exercise/painter.hpp"
#include "exercise/pattern.hpp"
#include "model/access_script.hpp"
#include "model/addresses.hpp"
#include "model/plan_bounds.hpp"

namespace memplan {
namespace {

/// Storages in one run of 256 differ in every byte, so even a one-byte overlap of theirs shows.
/// Any other two agree in a given byte once in 256 times.
pattern::Word key_of(std::uint64_t storage) {
  constexpr pattern::Word in_every_byte = 0x0101010101010101U;
  return mix_bits(storage / 256) ^ (storage % 256 * in_every_byte);
}

bool has_several_streams(const PlannedGraph& graph) {
  return std::ranges::any_of(
      graph.steps, [&](const Step& step) { return step.stream != graph.steps.front().stream; });
}

/// Runs the graphs of one plan in one arena.
class Runner {
 public:
  Runner(const Plan& plan, Arena& arena)
      : plan_(plan), painter_(make_painter(arena)), state_(plan) {
    report_.state_tensors = state_.home_count();
  }

  void run(const PlannedGraph& own) {
    const PlannedGraph graph = with_absent_ties(plan_, own);
    const Script planned = make_script(graph, plan_.input_policy());
    require_something_to_run(graph, planned);
    require_permitted_aliases(graph, plan_.aliasing());
    require_waits_for_earlier_steps(graph);

    const PlannedGraph with_homes = state_.with_homes(graph);
    const std::vector<Interleaving> orders = choose_interleavings(graph.steps);
    // A GPU runs these too, since its own timing might never show a race.
    for (const Interleaving& order : orders) {
      Script script = interleave(planned, order);
      require_writes_before_checks(graph, script);
      if (orders.size() > 1) require_updates_in_order(graph, script, order);
      run_in_turn(with_homes, state_.keep_through(graph, std::move(script)));
    }
    const bool uses_streams = painter_->has_streams() && has_several_streams(graph);
    if (uses_streams) run_on_streams(with_homes, state_.keep_through(graph, planned));

    report_.interleavings = std::max(report_.interleavings, orders.size() + (uses_streams ? 1 : 0));
    report_.steps += planned.steps;
    report_.tensors += own.tensors.size();
    storages_ += graph.tensors.size();
  }

  [[nodiscard]] const ExerciseReport& report() const { return report_; }

 private:
  void run_in_turn(const PlannedGraph& graph, const Script& script) {
    for (std::size_t next = 0; next < script.actions.size(); ++next) paint(graph, script, next);
    if (const auto damage = painter_->finish()) fail_with_damage(plan_, graph, script, *damage);
  }

  void run_on_streams(const PlannedGraph& graph, const Script& script) {
    std::size_t next = 0;
    const auto paint_while = [&](auto belongs) {
      while (next < script.actions.size() && belongs(script.actions[next])) {
        paint(graph, script, next++);
      }
    };
    paint_while([](const Action& action) { return action.moment == Moment::start; });
    painter_->on_streams(graph.steps, [&](std::uint32_t position) {
      paint_while([&](const Action& action) {
        return action.moment == Moment::step && action.time == Time{position};
      });
    });
    paint_while([](const Action& action) { return action.moment == Moment::end; });
    if (const auto damage = painter_->finish()) fail_with_race(graph, script, *damage);
  }

  void paint(const PlannedGraph& graph, const Script& script, std::size_t number) {
    const Action& action = script.actions[number];
    const pattern::Word update = action.version == 0 ? 0 : mix_bits(action.version);
    const pattern::Patch patch{action.begin, action.end,
                               key_in(graph, script.storage[action.source]) ^ update};
    if (action.access == Access::write) {
      painter_->fill(patch);
      report_.bytes_written += action.end - action.begin;
    } else {
      painter_->check(patch, number);
      report_.bytes_checked += action.end - action.begin;
    }
  }

  /// Storages are numbered through the whole plan, homes first, so that graphs share only the
  /// patterns of state.
  [[nodiscard]] pattern::Word key_in(const PlannedGraph& graph, std::size_t storage) const {
    const std::size_t first_home = graph.tensors.size() - state_.home_count();
    if (storage >= first_home) return key_of(storage - first_home);
    return key_of(state_.home_count() + storages_ + storage);
  }

  const Plan& plan_;
  std::unique_ptr<Painter> painter_;
  KeptState state_;
  ExerciseReport report_;
  /// Of the graphs that have run.
  std::size_t storages_ = 0;
};

}  // namespace

ExerciseReport exercise(const Plan& plan, Arena& arena) {
  const std::vector<PlannedMemory> arenas = arenas_of(plan);
  for (std::size_t i = 0; i < arenas.size(); ++i) {
    const Bytes size = i < arena.memory_count() ? arena.size(i) : 0;
    if (size != arenas[i].arena_bytes || arena.memory_count() != arenas.size()) {
      throw Error(fmt::format("the arena has {} bytes but the plan has {}; make it from this plan",
                              size, arenas[i].arena_bytes));
    }
    if (reinterpret_cast<std::uintptr_t>(arena.data(i)) % pattern::word_bytes != 0) {
      throw Error(
          "the test patterns are written 8 bytes at a time; align the arena's memory to 8 bytes");
    }
  }
  require_tensors_inside_arena(plan);

  const Plan addressed = with_addresses(plan);
  Runner runner(addressed, arena);
  for (const PlannedGraph& graph : addressed.graphs()) runner.run(graph);
  return runner.report();
}

}  // namespace memplan
