#include "model/plan_bounds.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "model/addresses.hpp"

namespace memplan {

void require_tensors_inside_arena(const Plan& plan) {
  const std::vector<PlannedMemory> arenas = arenas_of(plan);
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      const Bytes end = tensor.offset + tensor.bytes;
      const Bytes arena = arenas[tensor.memory].arena_bytes;
      if (tensor.bytes == 0 || end <= arena) continue;
      throw Error(fmt::format("tensor {} takes bytes {} to {}, outside the arena of {}; plan again",
                              quote(tensor.name), tensor.offset, end, counted(arena, "byte")),
                  ErrorKind::wrong_plan);
    }
  }
}

}  // namespace memplan
