#include "lower/footprints.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace memplan {
namespace {

/// The tensors of one step that give way to each other.
struct Overlappers {
  std::set<TensorId> outputs;
  /// The storages that end with the step, each with all the names by which the step uses it.
  std::map<TensorId, std::set<TensorId>> inputs;
};

Overlappers find_overlappers(const Schedule& schedule, const TensorMap& tensors, const Operator& op,
                             Time tick) {
  const StorageMap& storages = schedule.storages;
  Overlappers found;
  for (const auto& [output, input, lead] : op.overlaps) {
    const TensorId storage = storages.storage(input);
    if (!storages.in_arena(output) || !storages.in_arena(input) || schedule.graph[output].view_of ||
        tensors.lifetimes[index_of(storage)].upper > tick + 1) {
      continue;
    }
    found.outputs.insert(output);
    found.inputs[storage];
  }
  for (const auto* used : {&op.inputs, &op.updates, &op.outputs}) {
    for (const TensorId id : *used) {
      const auto names = found.inputs.find(storages.storage(id));
      if (names != found.inputs.end()) names->second.insert(id);
    }
  }
  return found;
}

std::optional<Bytes> lead_of(const Operator& op, TensorId output, TensorId input) {
  if (std::ranges::count(op.updates, input) > 0) return std::nullopt;
  for (const Overlap& overlap : op.overlaps) {
    if (overlap.output == output && overlap.input == input) return overlap.lead;
  }
  return std::nullopt;
}

/// The boxes of an output and of one name of an input, in the moment at which they meet.
std::pair<Box, Box> meeting_boxes(const Schedule& schedule, const Operator& op, TensorId output,
                                  TensorId input, Time moment) {
  const Bytes begin = schedule.storages.offset(input);
  Box written{moment, moment + 1, 0, schedule.graph[output].bytes};
  Box read{moment, moment + 1, begin, begin + schedule.graph[input].bytes};
  const std::optional<Bytes> lead = lead_of(op, output, input);
  if (lead) written.end = std::min(written.end, std::max<Bytes>(*lead, 1));
  // With no lead, the output's first byte may lie on the input's first, but on no other.
  if (lead == 0) ++read.begin;
  return {written, read};
}

}  // namespace

Footprints::Footprints(const Schedule& schedule, const TensorMap& tensors,
                       std::span<const Buffer> buffers)
    : boxes_(buffers.size()), first_moments_{0, 1} {
  // Where a buffer is whole for other moments than those of its ticks.
  std::map<std::uint32_t, Time> whole_from;
  std::map<std::uint32_t, Time> whole_until;
  for (std::size_t step = 0; step < schedule.order.size(); ++step) {
    const Operator& op = schedule.graph.operators()[schedule.order[step]];
    Time moment = first_moments_.back();
    const Overlappers found = op.overlaps.empty()
                                  ? Overlappers()
                                  : find_overlappers(schedule, tensors, op, tick_of_step(step));
    if (!found.outputs.empty()) ++moment;
    for (const auto& [storage, names] : found.inputs) {
      whole_until[tensors.slot_of(storage).buffer] = first_moments_.back() + 1;
      for (const TensorId input : names) {
        for (const TensorId output : found.outputs) {
          const auto [written, read] = meeting_boxes(schedule, op, output, input, moment++);
          boxes_[tensors.slot_of(output).buffer].push_back(written);
          boxes_[tensors.slot_of(input).buffer].push_back(read);
        }
      }
    }
    for (const TensorId output : found.outputs) whole_from[tensors.slot_of(output).buffer] = moment;
    first_moments_.push_back(moment + 1);
  }
  first_moments_.push_back(first_moments_.back() + 1);

  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    const Buffer& buffer = buffers[i];
    Box whole{first_moment(buffer.lower), first_moment(buffer.upper), 0, buffer.bytes};
    if (whole_from.contains(i)) whole.lower = whole_from[i];
    if (whole_until.contains(i)) whole.upper = whole_until[i];
    boxes_[i].push_back(whole);
    std::erase_if(boxes_[i], [](const Box& box) { return box.is_empty(); });
  }
}

Time Footprints::tick_of(Time moment) const {
  return std::ranges::upper_bound(first_moments_, moment) - first_moments_.begin() - 1;
}

}  // namespace memplan
