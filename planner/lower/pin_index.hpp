#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>

#include "memplan/problem.hpp"
#include "model/boxes.hpp"

namespace memplan {

/// Finds the pinned buffers that a box would collide with.
///
/// They are grouped by the length of their lives, and a group cuts time into cells that are no
/// longer than those. So the pins that start in one cell are all live together. It takes for
/// granted that they do not collide, and then they lie one above another.
class PinIndex {
 public:
  /// It starts empty, and borrows the buffers. Their times are ticks, so none is negative.
  explicit PinIndex(std::span<const Buffer> buffers) : buffers_(buffers) {}

  /// These ignore a buffer that has no pin. Take one out before you change its life or its pin.
  void add(std::uint32_t buffer);
  void remove(std::uint32_t buffer);

  /// Whether any buffer but these two shares a byte and a time with the box.
  [[nodiscard]] bool collides(const Box& box, std::uint32_t one, std::uint32_t other) const;

 private:
  /// The cell of its start, the end of its bytes, and its index.
  using Key = std::tuple<Time, Bytes, std::uint32_t>;

  [[nodiscard]] Time cell_length_of(std::uint32_t buffer) const;
  [[nodiscard]] std::optional<Key> key_of(std::uint32_t buffer) const;

  std::span<const Buffer> buffers_;
  std::map<Time, std::set<Key>> by_cell_length_;
};

}  // namespace memplan
