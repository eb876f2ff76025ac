#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/rigid_blocks.hpp"

namespace memplan {

/// An offer to put the buffer `guest` at the slot `host`, whose bytes fall free as it is born.
struct Nesting {
  std::uint32_t guest = 0;
  Slot host;
};

struct JoinRules {
  Bytes alignment = 1;
  /// On several streams, the load of one order says nothing of what a longer life costs.
  bool is_one_stream = true;
  /// Whether one member's pin may fix a whole block: all that it could hit is among the buffers.
  bool may_spread_pins = true;
};

struct Blocks {
  /// What is left to pack, each named after its earliest member.
  std::vector<Buffer> buffers;
  /// Where each of the original buffers lies in those.
  std::vector<Slot> slots;
  /// For each offer.
  std::vector<bool> is_taken;
};

/// Joins buffers into blocks by taking those offers that pay. A block keeps its full size for its
/// whole life, so a small guest that outlives a large host is taken only if that lowers the load.
///
/// The offers come in the order of their guests' births. Lifetimes start at 0 or later.
[[nodiscard]] Blocks join_blocks(std::vector<Buffer> buffers, std::span<const Nesting> offers,
                                 const JoinRules& rules);

}  // namespace memplan
