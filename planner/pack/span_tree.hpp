#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "pack/instance.hpp"

namespace memplan {

/// Answers "which is the best-ranked unplaced item whose life lies inside this span?".
///
/// It is a k-d tree over (first, end). Each node knows its best rank, so a search skips the
/// subtrees that cannot fit or cannot win. The tree is built once and serves any ranking. Most
/// spans are short, and for those it is quicker to read all the items that start in them.
class SpanTree {
 public:
  static constexpr std::uint32_t no_rank = std::numeric_limits<std::uint32_t>::max();

  /// The items are in the order of their starts.
  explicit SpanTree(std::span<const Item> items);

  /// Makes every item unplaced. An item's rank is its position in `order`.
  void reset(std::span<const std::uint32_t> order);
  /// The lowest rank inside the span, or `no_rank`.
  [[nodiscard]] std::uint32_t best_inside(Span span) const;
  /// Gives an item another rank. `no_rank` takes it out.
  void set_rank(std::uint32_t item, std::uint32_t rank);

 private:
  static constexpr std::size_t leaf_size = 8;

  struct Point {
    Span span;
    std::uint32_t rank = no_rank;
  };

  /// Describes only the items below it that are still in the tree.
  struct Node {
    /// The best of them.
    Point best;
    /// Their latest start and earliest end. A span that holds any of them holds these.
    std::uint32_t latest_first = 0;
    std::uint32_t earliest_end = no_rank;

    void include(const Node& other);
  };

  [[nodiscard]] std::uint32_t search_tree(Span span) const;
  [[nodiscard]] Node summarise(std::size_t node) const;

  /// A power of two. Node 1 is the root, and node n has the children 2n and 2n + 1.
  std::size_t leaf_count_;
  std::vector<Node> nodes_;
  /// `leaf_size` for each leaf, of which some stay empty.
  std::vector<Point> points_;

  // For each item.
  std::vector<std::uint32_t> point_of_item_;
  std::vector<std::uint32_t> ends_;
  std::vector<std::uint32_t> ranks_;
  /// For each slice up to the last start, and one more: the first item that starts in it or later.
  std::vector<std::uint32_t> first_starting_;
};

}  // namespace memplan
