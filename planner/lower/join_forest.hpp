#pragma once

#include <span>
#include <vector>

#include "lower/footprints.hpp"
#include "lower/joins.hpp"

namespace memplan {

/// A schedule's buffers, one for each storage, with all that a choice of joins has to respect.
struct JoinableBuffers {
  /// `problem` has the buffers of `apart`, and perhaps others after them.
  JoinableBuffers(const Schedule& schedule, const Apart& apart, const Problem& problem,
                  Bytes alignment);

  Footprints footprints;
  /// Their times are moments.
  detail::ProblemData parts;
  /// Those that are safe.
  std::vector<Join> joins;
  /// For each buffer: the joins of which it is the output, the moments of the tick that writes it,
  /// and what updates change in it.
  std::vector<std::vector<Join>> joins_of;
  std::vector<Lifetime> births;
  std::vector<Boxes> updates;
  Bytes alignment;
};

/// Gathers buffers into rigid blocks by taking joins.
///
/// A block is safe if nothing is written over a live member. An output is not written where a slice
/// is in place, whether or not that very join was asked for, and it may be written over its input
/// where it is in place.
class JoinForest {
 public:
  explicit JoinForest(const JoinableBuffers& buffers);

  /// Takes the join if its block stays safe, and within `most_bytes`.
  void take_if_safe(const Join& join, Bytes most_bytes);
  /// Some joins are safe only together. Says whether these are. If not, the forest is of no use.
  [[nodiscard]] bool take_together(std::span<const Join> joins);

  [[nodiscard]] bool has_taken(const Join& join) const;
  [[nodiscard]] BlockProblem problem() const;
  /// The pairs of members that it has looked at.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Place {
    std::uint32_t block = 0;
    std::int64_t position = 0;
  };

  /// Moves one block's members to the end of another's, each by `shift`.
  void move_members(std::uint32_t from, std::size_t first, std::uint32_t to, std::int64_t shift);
  [[nodiscard]] bool are_compatible(std::span<const BlockMember> some,
                                    std::span<const BlockMember> others);
  [[nodiscard]] bool writes_over(const BlockMember& writer, const BlockMember& other) const;

  const JoinableBuffers& buffers_;
  /// By the buffer that each began as. Those that were moved are empty.
  std::vector<BlockMembers> blocks_;
  std::vector<Place> places_;
  std::uint64_t work_ = 0;
};

}  // namespace memplan
