#pragma once

#include <optional>
#include <string>

#include "memplan/basics.hpp"

namespace memplan {

/// One of several memories to plan for. Each gets an arena of its own.
struct Memory {
  /// Letters, digits and underscores, starting with no digit.
  std::string name;
  /// Only the last memory may have none.
  std::optional<Bytes> capacity = {};
  /// A power of two that divides every offset in it. The default is the plan's.
  std::optional<Bytes> alignment = {};
};

/// A range of an arena that no tensor may take. The arena always includes it.
struct ReservedRange {
  /// It may be empty unless there are several memories.
  std::string memory = {};
  Bytes offset = 0;
  Bytes bytes = 0;
};

struct PlannedMemory {
  std::string name;
  Bytes arena_bytes = 0;
  /// As `Plan::alignment` and `Plan::base_alignment`, for this arena.
  Bytes alignment = 1;
  Bytes base_alignment = 1;
  std::optional<Bytes> capacity = {};
};

/// The bytes that one run of each graph reads and writes outside the first memory.
struct Traffic {
  Bytes bytes = 0;
  /// No plan that the options allow has less, if its views lie on their bases.
  Bytes bound = 0;
  /// Every aim is proved: this traffic, then that outside the first two memories and so on, and
  /// then the arena of the last.
  bool is_optimal = false;
};

}  // namespace memplan
