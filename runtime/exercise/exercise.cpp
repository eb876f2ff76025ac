#include "exercise/exercise.hpp"

#include <fmt/core.h>

#include <memory>

#include "bounds.hpp"
#include "exercise/diagnosis.hpp"
#include "exercise/painter.hpp"
#include "exercise/pattern.hpp"
#include "exercise/script.hpp"
#include "model/mix.hpp"

namespace memplan {
namespace {

/// Storages in one run of 256 differ in every byte, so even a one-byte overlap of theirs shows.
/// Any other two agree in a given byte once in 256 times.
pattern::Word key_of(std::uint64_t storage) {
  constexpr pattern::Word in_every_byte = 0x0101010101010101U;
  return mix_bits(storage / 256) ^ (storage % 256 * in_every_byte);
}

std::unique_ptr<Painter> make_painter(Arena& arena) {
  if (const auto index = arena.device().cuda_index()) return make_gpu_painter(arena, *index);
  return make_host_painter(arena);
}

void run(const PlannedGraph& graph, const Script& script, Painter& painter,
         ExerciseReport& report) {
  // Storages are numbered through the whole plan, so that no two graphs share a pattern.
  const std::size_t earlier_tensors = report.tensors;
  for (std::size_t number = 0; number < script.actions.size(); ++number) {
    const Action& action = script.actions[number];
    const Placement& tensor = graph.tensors[action.tensor];
    const pattern::Patch patch{.begin = tensor.offset,
                               .end = tensor.offset + tensor.bytes,
                               .key = key_of(earlier_tensors + script.storage[action.tensor])};
    if (action.access == Access::write) {
      painter.fill(patch);
      report.bytes_written += tensor.bytes;
    } else {
      painter.check(patch, number);
      report.bytes_checked += tensor.bytes;
    }
  }
  if (const auto damage = painter.finish()) fail_with_damage(graph, script, *damage);
  report.steps += script.steps;
  report.tensors += graph.tensors.size();
}

}  // namespace

ExerciseReport exercise(const Plan& plan, Arena& arena) {
  if (arena.size() != plan.arena_bytes()) {
    throw Error(fmt::format("the arena has {} bytes but the plan has {}; make it from this plan",
                            arena.size(), plan.arena_bytes()));
  }
  if (reinterpret_cast<std::uintptr_t>(arena.data()) % pattern::word_bytes != 0) {
    throw Error("the patterns are written in words; align the arena's memory to 8 bytes");
  }
  require_tensors_inside_arena(plan);

  const std::unique_ptr<Painter> painter = make_painter(arena);
  ExerciseReport report;
  for (const PlannedGraph& graph : plan.graphs()) {
    const Script script = make_script(graph, plan.input_policy());
    require_something_to_run(graph, script);
    require_permitted_aliases(graph, plan.aliasing());
    require_writes_before_checks(graph, script);
    run(graph, script, *painter, report);
  }
  return report;
}

}  // namespace memplan
