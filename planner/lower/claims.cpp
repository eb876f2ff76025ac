#include "lower/claims.hpp"

#include <algorithm>
#include <map>

#include "lower/planned_graph.hpp"
#include "model/graph_edits.hpp"
#include "model/traffic.hpp"

namespace memplan {
namespace {

/// A use, in terms of a buffer.
struct BufferUse {
  std::uint32_t buffer = 0;
  Time position = 0;
  Bytes bytes = 0;
};

std::vector<BufferUse> buffer_uses(const Schedule& schedule, const TensorMap& tensors,
                                   const FlatGraph& flat, const TiedGraph* tied) {
  PlannedGraph planned = planned_graph(schedule, tensors, {});
  add_inner_tensors(flat, planned);
  // Restoring the ties renumbers the tensors, so each carries its buffer as its offset.
  for (std::size_t i = 0; i < planned.tensors.size(); ++i) {
    Placement& tensor = planned.tensors[i];
    tensor.offset = tensor.role == Role::inner ? planned.tensors[tensor.alias_of].offset
                                               : tensors.slots[i].buffer;
  }
  if (tied != nullptr) tied->restore(planned);
  const auto& homes = detail::GraphData::of(schedule.graph).homes;
  std::vector<BufferUse> uses;
  for (const auto& [index, position] : uses_of(planned)) {
    const Placement& tensor = planned.tensors[index];
    if (!homes.contains(tensor.name))
      uses.push_back({static_cast<std::uint32_t>(tensor.offset), position, tensor.bytes});
  }
  return uses;
}

/// With their whole lives, and no traffic.
std::vector<Claim> plain_claims(const Schedule& schedule, const Apart& apart,
                                std::span<const Room> rooms) {
  const Graph& graph = schedule.graph;
  const std::span<const Buffer> buffers = apart.lowered.problem.buffers();
  std::vector<Claim> claims;
  for (const Buffer& buffer : buffers) {
    claims.push_back(
        {{2 * buffer.lower, 2 * buffer.upper, 0, buffer.bytes}, 0, all_memories(rooms.size())});
  }
  for (std::size_t i = 0; i < graph.tensors().size(); ++i) {
    const Tensor& tensor = graph.tensors()[i];
    if (tensor.memories.empty() || !schedule.storages.in_arena(id_at<TensorId>(i))) continue;
    claims[apart.lowered.tensors.slot_of(id_at<TensorId>(i)).buffer].allowed &= allowed_memories(
        tensor.memories, rooms, {.name = tensor.name, .line = tensor.line}, graph.source());
  }
  return claims;
}

/// An output that may lie on an input.
struct Handover {
  std::uint32_t output = 0;
  std::uint32_t input = 0;
  bool is_slice = false;
  bool is_safe = true;
};

/// In the order of their operators.
std::vector<Handover> handovers_of(const Schedule& schedule, const Apart& apart) {
  const std::span<const Buffer> buffers = apart.lowered.problem.buffers();
  std::vector<Handover> handovers;
  handovers.reserve(apart.joins.size());
  for (const Join& join : apart.joins) {
    handovers.push_back({join.output.buffer, join.input.buffer, join.is_slice, join.is_safe});
  }
  for (const Operator& op : schedule.graph.operators()) {
    for (const auto& [output, input, lead] : op.overlaps) {
      if (!schedule.storages.in_arena(output) || !schedule.storages.in_arena(input) ||
          schedule.graph[output].view_of)
        continue;
      const Handover handover{apart.lowered.tensors.slot_of(output).buffer,
                              apart.lowered.tensors.slot_of(input).buffer};
      if (buffers[handover.input].upper == buffers[handover.output].lower + 1)
        handovers.push_back(handover);
    }
  }
  std::ranges::stable_sort(handovers, {},
                           [&](const Handover& each) { return buffers[each.output].lower; });
  return handovers;
}

}  // namespace

std::vector<Claim> claims_of(const Schedule& schedule, const Apart& apart, const FlatGraph& flat,
                             const TiedGraph* tied, std::span<const Room> rooms, ClaimKind kind) {
  const std::span<const Buffer> buffers = apart.lowered.problem.buffers();
  std::vector<Claim> claims = plain_claims(schedule, apart, rooms);
  for (const auto& [buffer, position, bytes] :
       buffer_uses(schedule, apart.lowered.tensors, flat, tied)) {
    claims[buffer].traffic = add_traffic(claims[buffer].traffic, bytes);
  }
  const std::vector<Handover> handovers = handovers_of(schedule, apart);
  for (const auto& [output, input, is_slice, is_safe] : handovers) {
    const Time tick = buffers[output].lower;
    const bool ends_here = buffers[input].upper == tick + 1;
    if (kind == ClaimKind::expected && !(ends_here && is_safe)) continue;
    Box& host = claims[input].box;
    if (ends_here) host.upper = (2 * tick) + 1;
    claims[output].box.lower = std::max({claims[output].box.lower, host.lower, host.upper});
  }
  // Slices may go on sharing bytes with each other when the tensor between them has ended.
  for (const Handover& handover : handovers) {
    Box& box = claims[handover.output].box;
    if (kind == ClaimKind::certain && handover.is_slice) box.upper = box.lower;
  }
  return claims;
}

std::vector<Claim> claims_in_any_order(const Schedule& schedule, const Apart& apart,
                                       const FlatGraph& flat, std::span<const Room> rooms,
                                       Aliasing aliasing) {
  const TensorMap& tensors = apart.lowered.tensors;
  const std::vector<Claim> plain = plain_claims(schedule, apart, rooms);
  std::vector<bool> may_share(plain.size());
  for (const Operator& op : schedule.graph.operators()) {
    const auto mark = [&](TensorId id) {
      if (schedule.storages.in_arena(id)) may_share[tensors.slot_of(id).buffer] = true;
    };
    for (const Slice& slice : op.slices) mark(ends_of(slice, op).first);
    for (const Overlap& overlap : op.overlaps) mark(overlap.output);
    if (aliasing == Aliasing::all) std::ranges::for_each(op.in_place, mark, &InPlace::output);
  }
  std::map<std::pair<Time, std::uint32_t>, Bytes> traffic;
  for (const auto& [buffer, position, bytes] : buffer_uses(schedule, tensors, flat, nullptr)) {
    traffic[{position + 1, buffer}] += bytes;
  }
  std::vector<Claim> claims;
  for (const auto& [use, bytes] : traffic) {
    const auto [time, buffer] = use;
    claims.push_back({{time, may_share[buffer] ? time : time + 1, 0, plain[buffer].box.end},
                      bytes,
                      plain[buffer].allowed});
  }
  return claims;
}

Graph with_only_buffers(const Schedule& schedule, const TensorMap& tensors,
                        const std::vector<bool>& is_kept) {
  const auto is_left_out = [&](TensorId id) {
    return schedule.storages.in_arena(id) && !is_kept[tensors.slot_of(id).buffer];
  };
  detail::GraphData graph = detail::GraphData::of(schedule.graph);
  std::size_t next_slot = 0;
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    next_slot += schedule.storages.in_arena(id_at<TensorId>(i)) ? 1 : 0;
    if (!is_left_out(id_at<TensorId>(i))) continue;
    Tensor& tensor = graph.tensors[i];
    tensor.bytes = tensor.view_offset = 0;
    tensor.alignment = 1;
    tensor.offset.reset();
  }
  for (const std::uint32_t index : schedule.order) {
    Operator& op = graph.operators[index];
    drop_slices_and_overlaps(op, is_left_out);
    std::erase_if(op.in_place, [&](InPlace pair) {
      return is_left_out(pair.output) || is_left_out(pair.input);
    });
    if (op.workspace > 0 && !is_kept[tensors.slots[next_slot++].buffer]) op.workspace = 0;
  }
  return std::move(graph).into_graph();
}

}  // namespace memplan
