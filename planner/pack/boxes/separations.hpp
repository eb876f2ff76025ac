#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pack/boxes/box_instance.hpp"

namespace memplan {

/// The offset of the member `second`, less that of `first`, is at most `below` or at least `above`.
/// Both are multiples of the plan's alignment.
struct Separation {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  std::int64_t below = 0;
  std::int64_t above = 0;
};

/// A packing is safe exactly when it keeps all of these. Two members that can interlock have
/// several. Nothing if more than `most` pairs of boxes are live together.
[[nodiscard]] std::optional<std::vector<Separation>> find_separations(const BoxInstance& instance,
                                                                      std::size_t most);

}  // namespace memplan
