#include "model/rigid_blocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"

namespace memplan {
namespace {

Buffer enclosing_buffer(const BlockMembers& members, std::span<const Buffer> parts,
                        const BlockFrame& frame) {
  Buffer block = parts[members.front().buffer];
  for (const BlockMember& member : members) {
    block.lower = std::min(block.lower, parts[member.buffer].lower);
    block.upper = std::max(block.upper, parts[member.buffer].upper);
  }
  block.bytes = frame.bytes;
  block.alignment = frame.alignment;
  block.offset = frame.pin;
  return block;
}

void check_anchored(const BlockMembers& members, const detail::ProblemData& parts,
                    Bytes alignment) {
  const Buffer& root = parts.buffers[members.front().buffer];
  if (!frame_of(members, parts.buffers, alignment)) {
    fail_at({parts.source, root.line},
            fmt::format("memplan cannot align and pin all the buffers that are anchored to {}; "
                        "make each distance a multiple of the plan's alignment, which is {}, and "
                        "of the lesser alignment of its two buffers, and pin only one",
                        quote(root.name), alignment),
            Code::invalid_problem, {root.name});
  }
  std::vector<Box> boxes;
  std::vector<const Buffer*> owners;
  for (const auto& [buffer, position] : members) {
    for (const Box& box : parts.boxes[buffer]) {
      boxes.push_back(box.lifted(static_cast<Bytes>(position)));
      owners.push_back(&parts.buffers[buffer]);
    }
  }
  const auto met = find_meeting(boxes);
  if (!met) return;
  const Buffer& later = *owners[met->first];
  const Buffer& earlier = *owners[met->second];
  fail_at({parts.source, later.line},
          fmt::format("the anchors lay {} over {}, and both are live at time {}; change a "
                      "distance, or give one a gap",
                      quote(later.name), quote(earlier.name), boxes[met->first].lower),
          Code::invalid_problem, {later.name, earlier.name});
}

}  // namespace

std::vector<BlockMembers> follow_anchors(const Problem& problem) {
  std::vector<Anchor> by_base(problem.anchors().begin(), problem.anchors().end());
  std::ranges::stable_sort(by_base, {}, &Anchor::base);
  std::vector<bool> has_base(problem.buffers().size());
  for (const Anchor& anchor : by_base) has_base[anchor.buffer] = true;

  std::vector<BlockMembers> blocks;
  for (std::uint32_t root = 0; root < has_base.size(); ++root) {
    if (has_base[root]) continue;
    BlockMembers& members = blocks.emplace_back(1, BlockMember{root});
    for (std::size_t next = 0; next < members.size(); ++next) {
      const BlockMember base = members[next];
      for (const Anchor& anchor :
           std::ranges::equal_range(by_base, base.buffer, {}, &Anchor::base)) {
        members.push_back(
            {anchor.buffer, base.position + static_cast<std::int64_t>(anchor.distance)});
      }
    }
  }
  return blocks;
}

std::optional<BlockFrame> frame_of(std::span<const BlockMember> members,
                                   std::span<const Buffer> buffers, Bytes alignment) {
  const auto own_alignment = [&](const BlockMember& member) {
    return buffers[member.buffer].alignment;
  };
  const BlockMember strictest = std::ranges::max(members, {}, own_alignment);
  BlockFrame frame{.origin = std::ranges::min(members, {}, &BlockMember::position).position};
  for (const BlockMember& member : members) {
    const auto distance = static_cast<Bytes>(std::abs(member.position - strictest.position));
    if (distance % alignment != 0 || distance % own_alignment(member) != 0) return std::nullopt;
    const Bytes factor = own_alignment(member) / std::gcd(frame.alignment, own_alignment(member));
    if (factor > max_alignment / frame.alignment) return std::nullopt;
    frame.alignment *= factor;
  }
  const auto below = static_cast<Bytes>(strictest.position - frame.origin);
  const Bytes common =
      alignment % frame.alignment == 0 ? alignment : std::lcm(alignment, frame.alignment);
  frame.origin = strictest.position - static_cast<std::int64_t>(align_up(below, common));

  for (const BlockMember& member : members) {
    const Buffer& buffer = buffers[member.buffer];
    const auto position = static_cast<Bytes>(member.position - frame.origin);
    frame.bytes = std::max(frame.bytes, position + buffer.bytes);
    if (!buffer.offset) continue;
    const Bytes pin = *buffer.offset - position;
    if (*buffer.offset < position || pin % frame.alignment != 0 || frame.pin.value_or(pin) != pin)
      return std::nullopt;
    frame.pin = pin;
  }
  return frame;
}

std::vector<Bytes> BlockProblem::offsets_from(std::span<const Bytes> block_offsets) const {
  std::vector<Bytes> offsets;
  offsets.reserve(slots.size());
  for (const Slot& slot : slots) offsets.push_back(block_offsets[slot.buffer] + slot.offset);
  return offsets;
}

BlockProblem problem_of_blocks(const detail::ProblemData& parts,
                               std::span<const BlockMembers> blocks, Bytes alignment) {
  detail::ProblemData joined{.name = parts.name, .source = parts.source, .floor = parts.floor};
  std::vector<Slot> slots(parts.buffers.size());
  for (const BlockMembers& members : blocks) {
    const BlockFrame frame = frame_of(members, parts.buffers, alignment).value_or(BlockFrame());
    std::vector<Box> boxes;
    for (const auto& [buffer, position] : members) {
      slots[buffer] = {static_cast<std::uint32_t>(joined.buffers.size()),
                       static_cast<Bytes>(position - frame.origin)};
      for (const Box& box : parts.boxes[buffer]) boxes.push_back(box.lifted(slots[buffer].offset));
    }
    joined.buffers.push_back(enclosing_buffer(members, parts.buffers, frame));
    joined.boxes.push_back(members.size() == 1 ? std::move(boxes) : union_of(std::move(boxes)));
  }
  return {std::move(joined).into_problem(), std::move(slots)};
}

BlockProblem blocks_of(const Problem& problem, Bytes alignment) {
  detail::ProblemData parts = detail::ProblemData::of(problem);
  parts.boxes.resize(parts.buffers.size());
  for (std::size_t i = 0; i < parts.boxes.size(); ++i)
    parts.boxes[i] = boxes_of(detail::ProblemData::of(problem), i);
  const std::vector<BlockMembers> blocks = follow_anchors(problem);
  for (const BlockMembers& members : blocks) {
    if (members.size() > 1) check_anchored(members, parts, alignment);
  }
  return problem_of_blocks(parts, blocks, alignment);
}

}  // namespace memplan
