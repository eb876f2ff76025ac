#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "memplan/problem.hpp"
#include "model/boxes.hpp"

namespace memplan {

/// Finds the pinned buffers that a box would collide with, without a look at the others.
///
/// They are grouped by the width of their size in bits, which limits how far below a box one can
/// start and still reach it. Those at one offset follow each other in time.
class PinIndex {
 public:
  /// It starts empty, and borrows the buffers.
  explicit PinIndex(std::span<const Buffer> buffers) : buffers_(buffers) {}

  /// These ignore a buffer that has no pin. Take one out before you change its start or its pin.
  void add(std::uint32_t buffer);
  void remove(std::uint32_t buffer);

  /// Whether any buffer but these two shares a byte and a time with the box.
  [[nodiscard]] bool collides(const Box& box, std::uint32_t one, std::uint32_t other) const;

 private:
  /// The offset, the start and the index.
  using Key = std::tuple<Bytes, Time, std::uint32_t>;

  std::span<const Buffer> buffers_;
  std::map<unsigned, std::set<Key>> by_width_;
};

}  // namespace memplan
