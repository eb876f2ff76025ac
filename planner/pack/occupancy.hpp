#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pack/instance.hpp"

namespace memplan {

/// Which bytes are taken in which slices, without listing the buffers that conflict.
///
/// It is a segment tree over slices. Each node keeps sorted, merged ranges of bytes, so all that is
/// taken during a span lies in a logarithmic number of lists, and a solid stack of buffers is one
/// range.
class Occupancy {
 public:
  /// Starts with the instance's pins.
  explicit Occupancy(const Instance& instance);
  explicit Occupancy(std::uint32_t slice_count);

  /// The lowest aligned offset, at or above `floor`, that is free for the item's whole life.
  [[nodiscard]] Bytes lowest_fit(const Item& item, Bytes floor) {
    return lowest_fit({&item.span, 1}, item, floor);
  }
  /// The same, for these spans in place of the item's own.
  [[nodiscard]] Bytes lowest_fit(std::span<const Span> spans, const Item& item, Bytes floor);

  /// The start of the smallest gap that holds the item, the lowest among equals, or else the top.
  /// It reads every range that is taken during the item's life.
  [[nodiscard]] Bytes best_fit(const Item& item);

  void take(const Item& item, Bytes offset) { take(item.span, offset, item.size); }
  void take(Span span, Bytes offset, Bytes size);

  /// The ranges that all searches have stepped over: a measure of work that needs no clock.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  struct Range {
    Bytes begin;
    Bytes end;
  };
  using Ranges = std::vector<Range>;

  struct Node {
    /// Taken by items that cover this node but not its parent. No search reads a leaf's.
    Ranges throughout;
    /// Taken by those, and by the items that cover only a part of it.
    Ranges sometime;
  };

  struct Cursor {
    const Range* next;
    const Range* end;
  };

  template <class Visitor>
  void visit(std::size_t node, Span covered, Span span, const Visitor& visitor);
  static void add(Ranges& ranges, Range added);

  Span all_slices_;
  std::vector<Node> nodes_;
  std::vector<Cursor> cursors_;
  std::uint64_t steps_ = 0;
};

}  // namespace memplan
