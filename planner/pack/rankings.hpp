#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "pack/instance.hpp"

namespace memplan {

/// Which buffers a packer should place first. No one ranking wins on every model.
enum class Ranking : std::uint8_t {
  size,
  area,
  duration,
  earliest_start,  ///< And then the longest.
  latest_end,      ///< And then the longest.
  busiest_slice,   ///< By the highest load during its life, and then the longest.
  breadth,         ///< The same, and then the largest.
  alignment,       ///< And then the largest.
};

/// Those that most often meet the bound on training steps come first.
inline constexpr std::array all_rankings = {Ranking::area,          Ranking::earliest_start,
                                            Ranking::size,          Ranking::duration,
                                            Ranking::busiest_slice, Ranking::latest_end};

/// Indices into the instance's items, best first. Ties go to the earlier start.
[[nodiscard]] std::vector<std::uint32_t> rank_items(const Instance& instance, Ranking ranking);

/// Moves each item that ended above the goal a random part of the way to the front.
void promote_high_items(std::vector<std::uint32_t>& order, const Instance& instance,
                        const Packing& packing, Bytes goal, Random& random);

}  // namespace memplan
