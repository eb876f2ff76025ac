#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/problem_data.hpp"

// Buffers at fixed distances from each other move as one *block*, which takes all their boxes.
namespace memplan {

/// A position inside one of a list of buffers.
struct Slot {
  std::uint32_t buffer = 0;
  Bytes offset = 0;
};

/// A buffer of a block. Only the differences between its members' positions matter.
struct BlockMember {
  std::uint32_t buffer = 0;
  std::int64_t position = 0;
};
using BlockMembers = std::vector<BlockMember>;

/// Every buffer is in one block, which starts with the one that has no base, at position 0.
[[nodiscard]] std::vector<BlockMembers> follow_anchors(const Problem& problem);

/// The bytes that a block spans. They start low enough for one alignment to serve every member.
struct BlockFrame {
  /// The position of its first byte.
  std::int64_t origin = 0;
  Bytes bytes = 0;
  Bytes alignment = 1;
  std::optional<Bytes> pin = {};
};

/// Nothing if the members' alignments and pins contradict their distances.
[[nodiscard]] std::optional<BlockFrame> frame_of(std::span<const BlockMember> members,
                                                 std::span<const Buffer> buffers, Bytes alignment);

struct BlockProblem {
  /// It has a buffer for each block, named after its first member.
  Problem problem;
  /// Where each of the original buffers lies in those.
  std::vector<Slot> slots;

  /// Those of the original buffers.
  [[nodiscard]] std::vector<Bytes> offsets_from(std::span<const Bytes> block_offsets) const;
};

/// `parts` has boxes. Each of its buffers is in one of the blocks, and each block has a frame.
[[nodiscard]] BlockProblem problem_of_blocks(const detail::ProblemData& parts,
                                             std::span<const BlockMembers> blocks, Bytes alignment);

/// Spells out a problem's gaps and anchors. Throws `Error` for anchors that no plan can keep.
[[nodiscard]] BlockProblem blocks_of(const Problem& problem, Bytes alignment);

}  // namespace memplan
