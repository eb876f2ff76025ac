#pragma once

#include "pack/memories/tenants.hpp"

namespace memplan {

/// Memories that cannot hold what has to go into them, or that were not found to.
struct Shortfall {
  MemorySet rooms = 0;
  /// As `Shortage::bytes`.
  Bytes bytes = 0;
  bool is_proved = false;
  /// A tenant that is too large for each of them.
  std::optional<std::size_t> oversized = {};
};

struct Assignment {
  /// For each room, unless there is a shortfall.
  std::vector<Layout> layouts;
  std::optional<Shortfall> shortfall = {};
  Traffic traffic = {};

  [[nodiscard]] Bytes total_arena() const;
  [[nodiscard]] Bytes address_of_tenant(std::size_t tenant) const;

  /// The lesser is the better: the traffic outside the first room, then outside the first two, and
  /// so on, and then the last arena.
  [[nodiscard]] std::vector<Bytes> rank(std::span<const Tenant> tenants) const;
};

/// Fills the memories one after another, by a search for the least traffic or else by size.
[[nodiscard]] Assignment assign_memories(const Tenancy& tenancy, bool searches,
                                         const SearchOptions& search);

}  // namespace memplan
