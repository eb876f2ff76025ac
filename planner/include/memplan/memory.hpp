#pragma once

#include <optional>
#include <string>

#include "memplan/basics.hpp"

namespace memplan {

/// One of several memories to plan for. Each gets an arena of its own.
struct Memory {
  /// Letters, digits and underscores, not starting with a digit.
  std::string name;
  /// Every memory but the last needs a capacity.
  std::optional<Bytes> capacity = {};
  /// A power of two that divides every offset in it. The default is the plan's.
  std::optional<Bytes> alignment = {};
};

/// A range of an arena that no tensor may take. The arena always includes it.
struct ReservedRange {
  /// The name of the memory. It is needed only if there are several.
  std::string memory = {};
  Bytes offset = 0;
  Bytes bytes = 0;
};

struct PlannedMemory {
  std::string name;
  Bytes arena_bytes = 0;
  /// `alignment` divides the offsets, and the arena must start at a multiple of `base_alignment`.
  Bytes alignment = 1;
  Bytes base_alignment = 1;
  std::optional<Bytes> capacity = {};
};

/// The bytes that one run of each graph reads and writes outside the first memory.
struct Traffic {
  Bytes bytes = 0;
  /// A lower bound on the traffic of any plan that the options allow and that copies no view.
  Bytes bound = 0;
  /// True if each of these is proved least, in this order: the traffic outside the first memory,
  /// the traffic outside the first two and so on, and the last memory's arena.
  bool is_optimal = false;
};

}  // namespace memplan
