#include "lower/pin_index.hpp"

#include <bit>

namespace memplan {

void PinIndex::add(std::uint32_t buffer) {
  if (const std::optional<Key> key = key_of(buffer))
    by_cell_length_[cell_length_of(buffer)].insert(*key);
}

void PinIndex::remove(std::uint32_t buffer) {
  if (const std::optional<Key> key = key_of(buffer))
    by_cell_length_[cell_length_of(buffer)].erase(*key);
}

bool PinIndex::collides(const Box& box, std::uint32_t one, std::uint32_t other) const {
  for (const auto& group : by_cell_length_) {
    const Time length = group.first;
    const std::set<Key>& keys = group.second;
    const auto first_reaching_box = [&](Time cell) {
      return keys.lower_bound({cell, box.begin + 1, 0});
    };
    // A life is shorter than two cells.
    for (auto key = first_reaching_box((box.lower / length) - 2); key != keys.end();) {
      const auto [cell, end, index] = *key;
      const Buffer& pin = buffers_[index];
      if (cell * length >= box.upper) break;
      if (end <= box.begin) {
        key = first_reaching_box(cell);
      } else if (end - pin.bytes >= box.end) {
        key = first_reaching_box(cell + 1);
      } else if (index == one || index == other || pin.upper <= box.lower ||
                 box.upper <= pin.lower) {
        ++key;
      } else {
        return true;
      }
    }
  }
  return false;
}

Time PinIndex::cell_length_of(std::uint32_t buffer) const {
  const auto life = static_cast<std::uint64_t>(buffers_[buffer].upper - buffers_[buffer].lower);
  return static_cast<Time>(std::bit_floor(life));
}

std::optional<PinIndex::Key> PinIndex::key_of(std::uint32_t buffer) const {
  const Buffer& pin = buffers_[buffer];
  if (!pin.offset || pin.bytes == 0 || pin.lower >= pin.upper) return std::nullopt;
  return Key(pin.lower / cell_length_of(buffer), *pin.offset + pin.bytes, buffer);
}

}  // namespace memplan
