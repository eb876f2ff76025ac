#include "lower/join_forest.hpp"

#include <algorithm>

namespace memplan {
namespace {

/// Comparing members is quadratic in the size of a block. Past this, further joins are declined.
constexpr std::uint64_t most_comparisons = 200'000'000;

}  // namespace

JoinableBuffers::JoinableBuffers(const Schedule& schedule, const Apart& apart,
                                 const Problem& problem, Bytes plan_alignment)
    : footprints(schedule, apart.lowered.tensors, problem.buffers()),
      parts(detail::ProblemData::of(problem)),
      joins_of(parts.buffers.size()),
      updates(parts.buffers.size()),
      alignment(plan_alignment) {
  parts.boxes = footprints.boxes();
  for (Buffer& buffer : parts.buffers) {
    births.push_back(
        {footprints.first_moment(buffer.lower), footprints.first_moment(buffer.lower + 1)});
    buffer.lower = births.back().lower;
    buffer.upper = footprints.first_moment(buffer.upper);
  }
  for (const Join& join : apart.joins) {
    // State that graphs share is not among the buffers.
    if (!join.is_safe || parts.buffers[join.input.buffer].bytes == 0) continue;
    joins.push_back(join);
    joins_of[join.output.buffer].push_back(join);
  }
  for (std::size_t step = 0; step < schedule.order.size(); ++step) {
    const Time tick = tick_of_step(step);
    for (const TensorId id : schedule.graph.operators()[schedule.order[step]].updates) {
      if (!schedule.storages.in_arena(id)) continue;
      const auto [buffer, offset] = apart.lowered.tensors.slot_of(id);
      updates[buffer].push_back({footprints.first_moment(tick), footprints.first_moment(tick + 1),
                                 offset, offset + schedule.graph[id].bytes});
    }
  }
}

JoinForest::JoinForest(const JoinableBuffers& buffers) : buffers_(buffers) {
  for (std::uint32_t i = 0; i < buffers.parts.buffers.size(); ++i) {
    blocks_.push_back({{i, 0}});
    places_.push_back({i, 0});
  }
}

void JoinForest::take_if_safe(const Join& join, Bytes most_bytes) {
  const Place output = places_[join.output.buffer];
  const Place input = places_[join.input.buffer];
  if (output.block == input.block || work_ > most_comparisons) return;
  const std::int64_t shift = input.position + join.distance() - output.position;
  const std::size_t old_count = blocks_[input.block].size();
  move_members(output.block, 0, input.block, shift);

  const std::span<const BlockMember> members = blocks_[input.block];
  const std::optional<BlockFrame> frame =
      frame_of(members, buffers_.parts.buffers, buffers_.alignment);
  work_ += 8 * members.size();
  if (frame && frame->bytes <= most_bytes &&
      are_compatible(members.first(old_count), members.subspan(old_count)))
    return;
  move_members(input.block, old_count, output.block, -shift);
}

bool JoinForest::take_together(std::span<const Join> joins) {
  for (const Join& join : joins) {
    const Place output = places_[join.output.buffer];
    const Place input = places_[join.input.buffer];
    if (output.block != input.block) {
      move_members(output.block, 0, input.block,
                   input.position + join.distance() - output.position);
    }
    if (!has_taken(join)) return false;
  }
  return std::ranges::all_of(blocks_, [&](const BlockMembers& members) {
    return members.size() < 2 || (frame_of(members, buffers_.parts.buffers, buffers_.alignment) &&
                                  are_compatible(members, members));
  });
}

bool JoinForest::has_taken(const Join& join) const {
  const Place output = places_[join.output.buffer];
  const Place input = places_[join.input.buffer];
  return output.block == input.block && output.position == input.position + join.distance();
}

BlockProblem JoinForest::problem() const {
  std::vector<BlockMembers> blocks;
  std::ranges::copy_if(blocks_, std::back_inserter(blocks),
                       [](const BlockMembers& members) { return !members.empty(); });
  return problem_of_blocks(buffers_.parts, blocks, buffers_.alignment);
}

void JoinForest::move_members(std::uint32_t from, std::size_t first, std::uint32_t to,
                              std::int64_t shift) {
  for (const auto& [buffer, position] : std::span(blocks_[from]).subspan(first)) {
    blocks_[to].push_back({buffer, position + shift});
    places_[buffer] = {to, position + shift};
  }
  blocks_[from].resize(first);
}

bool JoinForest::are_compatible(std::span<const BlockMember> some,
                                std::span<const BlockMember> others) {
  work_ += some.size() * others.size();
  for (const BlockMember& one : some) {
    const Buffer& own = buffers_.parts.buffers[one.buffer];
    for (const BlockMember& other : others) {
      const Buffer& theirs = buffers_.parts.buffers[other.buffer];
      if (one.buffer == other.buffer || own.upper <= theirs.lower || theirs.upper <= own.lower)
        continue;
      if (writes_over(one, other) || writes_over(other, one)) return false;
    }
  }
  return true;
}

bool JoinForest::writes_over(const BlockMember& writer, const BlockMember& other) const {
  // Both are lifted, so that their boxes compare as they lie.
  const std::int64_t lowest = std::min(writer.position, other.position);
  const auto lift = static_cast<Bytes>(writer.position - lowest);
  const auto hits = [&](const Box& written) {
    return std::ranges::any_of(buffers_.parts.boxes[other.buffer], [&](const Box& live) {
      return written.lifted(lift).meets(live.lifted(static_cast<Bytes>(other.position - lowest)));
    });
  };
  if (std::ranges::any_of(buffers_.updates[writer.buffer], hits)) return true;

  const std::span<const Join> joins = buffers_.joins_of[writer.buffer];
  const auto is_in_place_over_other = [&](const Join& join) {
    return !join.is_slice && join.input.buffer == other.buffer && has_taken(join);
  };
  if (std::ranges::any_of(joins, is_in_place_over_other)) return false;
  return std::ranges::any_of(buffers_.parts.boxes[writer.buffer], [&](Box rest) {
    rest.upper = std::min(rest.upper, buffers_.births[writer.buffer].upper);
    if (!hits(rest)) return false;
    for (const Join& join : joins) {
      if (!join.is_slice || !has_taken(join)) continue;
      if (hits({rest.lower, rest.upper, rest.begin, std::min(rest.end, join.output.offset)}))
        return true;
      rest.begin = std::max(rest.begin, join.output.offset + join.bytes);
    }
    return hits(rest);
  });
}

}  // namespace memplan
