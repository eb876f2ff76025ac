#pragma once

#include <cstdint>
#include <vector>

namespace memplan::recompute {

/// The live bytes at each slot of a timeline. Adding to a range of slots costs a logarithm.
///
/// A leaf holds the change from the slot before. So each node needs only its sum, and the greatest
/// sum of its first leaves.
class LoadTree {
 public:
  /// The slots are split into this many equal stretches, each with a peak of its own.
  static constexpr std::uint32_t stretch_count = 32;

  LoadTree() = default;
  /// `changes` has one for each slot. Their number is a power of two, and at least one a stretch.
  explicit LoadTree(const std::vector<std::int64_t>& changes);

  /// To the slots from `begin` up to `end`, which is a slot too.
  void add(std::uint32_t begin, std::uint32_t end, std::int64_t bytes);

  [[nodiscard]] std::int64_t peak() const { return nodes_[1].peak; }
  /// By how much the stretches' peaks pass a level, on average.
  [[nodiscard]] double mean_excess(std::int64_t level) const;
  /// The peak's slot in the first stretch, counting round from `start`, that reaches the level. The
  /// whole peak does.
  [[nodiscard]] std::uint32_t slot_reaching(std::int64_t level, std::uint32_t start) const;

 private:
  struct Node {
    std::int64_t sum = 0;
    std::int64_t peak = 0;
  };

  void join_children(std::uint32_t node);

  std::uint32_t leaf_count_ = 0;
  std::vector<Node> nodes_;
};

}  // namespace memplan::recompute
