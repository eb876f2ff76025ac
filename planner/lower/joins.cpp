#include "lower/joins.hpp"

#include <algorithm>
#include <set>

#include "model/graph_data.hpp"

namespace memplan {
namespace {

/// Whether both are in the arena, and the output has bytes to write.
bool can_share(const Schedule& schedule, TensorId output, TensorId input) {
  return schedule.storages.in_arena(output) && schedule.storages.in_arena(input) &&
         !schedule.graph[output].view_of && schedule.graph[output].bytes > 0 &&
         schedule.graph[input].bytes > 0;
}

}  // namespace

std::vector<Join> find_joins(const Schedule& schedule, const TensorMap& tensors,
                             std::span<const Overwrite> overwrites, Bytes alignment) {
  std::vector<Join> joins;
  for (const auto& [pair, is_safe] : overwrites) {
    joins.push_back({tensors.slot_of(pair.output), tensors.slot_of(pair.input),
                     schedule.graph[pair.output].bytes, false, is_safe});
  }
  std::vector<Time> births(tensors.slots.size());
  for (std::size_t step = 0; step < schedule.order.size(); ++step) {
    const Operator& op = schedule.graph.operators()[schedule.order[step]];
    for (const TensorId id : op.outputs) {
      if (can_share(schedule, id, id)) births[tensors.slot_of(id).buffer] = tick_of_step(step);
    }
    for (const Slice& slice : op.slices) {
      const auto [output, input] = ends_of(slice, op);
      if (!can_share(schedule, output, input)) continue;
      Join join{tensors.slot_of(output), tensors.slot_of(input), schedule.graph[slice.part].bytes,
                true};
      (output == slice.whole ? join.output : join.input).offset += slice.offset;
      if (static_cast<Bytes>(join.distance()) % alignment == 0) joins.push_back(join);
    }
  }
  std::ranges::stable_sort(joins, {}, [&](const Join& join) {
    return std::tuple(births[join.output.buffer], join.output.buffer, join.output.offset);
  });
  return joins;
}

void record_permissions_taken(const Schedule& schedule, Aliasing aliasing,
                              std::span<const Bytes> offsets, TensorMap& tensors) {
  const Graph& graph = schedule.graph;
  const auto offset_of = [&](TensorId id) {
    return offsets[tensors.slot_of(id).buffer] + tensors.slot_of(id).offset;
  };
  for (const Operator& op : graph.operators()) {
    std::set<std::pair<TensorId, TensorId>> in_place;
    for (const InPlace& pair : op.in_place) {
      const auto [output, input] = pair;
      if (aliasing == Aliasing::all && can_share(schedule, output, input) &&
          offset_of(output) == offset_of(input) && graph[output].bytes <= graph[input].bytes &&
          in_place.emplace(output, input).second) {
        tensors.overwrites.push_back(pair);
      }
    }
    for (const Overlap& overlap : op.overlaps) {
      const auto [output, input, lead] = overlap;
      if (can_share(schedule, output, input) && !in_place.contains({output, input}) &&
          offset_of(output) + lead <= offset_of(input) &&
          offset_of(input) < offset_of(output) + graph[output].bytes) {
        tensors.overlaps.push_back(overlap);
      }
    }
    for (const Slice& slice : op.slices) {
      const auto [output, input] = ends_of(slice, op);
      if (can_share(schedule, output, input) &&
          offset_of(slice.part) == offset_of(slice.whole) + slice.offset) {
        tensors.slices.push_back(slice);
      }
    }
  }
}

}  // namespace memplan
