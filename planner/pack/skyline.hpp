#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pack/instance.hpp"
#include "pack/occupancy.hpp"
#include "pack/span_tree.hpp"

namespace memplan {

/// Fills the arena from the bottom up, after the best-fit rule for strip packing.
///
/// The skyline is the top of what is placed, as flat segments over the slices. A valley is a
/// segment below both neighbours. It gets the best-ranked item whose life lies inside it or, if
/// there is none, rises to its lower neighbour. Valleys do not affect each other, so sweeping from
/// left to right gives the same packing as always taking the lowest, with no heap and few cache
/// misses. A pass makes at most three searches for each item.
class SkylinePacker {
 public:
  explicit SkylinePacker(const Instance& instance);

  /// `order` lists the instance's items, best first.
  [[nodiscard]] Packing pack(std::span<const std::uint32_t> order);
  /// The same, but it gives up as soon as it is seen to need `arena` or more.
  [[nodiscard]] std::optional<Packing> try_to_beat(Bytes arena,
                                                   std::span<const std::uint32_t> order);

  /// The work of getting around pins, over all passes: see `Occupancy::steps`.
  [[nodiscard]] std::uint64_t steps_on_pins() const { return pins_ ? pins_->steps() : 0; }

 private:
  struct Segment {
    Span span;
    Bytes height = 0;
  };

  struct Choice {
    std::uint32_t rank = SpanTree::no_rank;
    Bytes offset = 0;
  };

  /// Takes the chosen item out of the tree.
  [[nodiscard]] Choice choose(const Segment& valley, std::span<const std::uint32_t> order);
  [[nodiscard]] Bytes lowest_offset(const Item& item, Bytes floor);

  const Instance& instance_;
  SpanTree unplaced_;
  std::optional<Occupancy> pins_;
};

}  // namespace memplan
