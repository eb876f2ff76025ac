#include "lower/pin_index.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace memplan {

void PinIndex::add(std::uint32_t buffer) {
  const Buffer& pinned = buffers_[buffer];
  if (!pinned.offset || pinned.bytes == 0 || pinned.lower >= pinned.upper) return;
  by_width_[std::bit_width(pinned.bytes)].emplace(*pinned.offset, pinned.lower, buffer);
}

void PinIndex::remove(std::uint32_t buffer) {
  const Buffer& pinned = buffers_[buffer];
  if (!pinned.offset) return;
  by_width_[std::bit_width(pinned.bytes)].erase({*pinned.offset, pinned.lower, buffer});
}

bool PinIndex::collides(const Box& box, std::uint32_t one, std::uint32_t other) const {
  constexpr Time earliest = std::numeric_limits<Time>::min();
  for (const auto& [width, keys] : by_width_) {
    const Bytes lowest = box.begin - std::min(box.begin, Bytes{1} << width);
    auto first = keys.lower_bound({lowest, earliest, 0});
    while (first != keys.end() && std::get<0>(*first) < box.end) {
      const Bytes offset = std::get<0>(*first);
      for (auto key = keys.lower_bound({offset, box.upper, 0}); key != first;) {
        const std::uint32_t index = std::get<2>(*--key);
        if (buffers_[index].upper <= box.lower) break;
        if (index != one && index != other && box.begin < offset + buffers_[index].bytes)
          return true;
      }
      first = keys.lower_bound({offset + 1, earliest, 0});
    }
  }
  return false;
}

}  // namespace memplan
