#pragma once

#include "pack/memories/assignment.hpp"

// What holds for every choice of memories, by the loads of the certain claims.
namespace memplan {

/// Some memories that are too small, together, for what may lie nowhere else.
[[nodiscard]] std::optional<Shortfall> find_certain_shortfall(const Tenancy& tenancy);

/// The traffic of what can lie neither in this room nor in a faster one.
[[nodiscard]] Bytes traffic_kept_beyond(const Tenancy& tenancy, std::size_t room);

/// What the last room needs, however the others are filled. `layouts` is one way to do that.
[[nodiscard]] Bytes least_last_arena(const Tenancy& tenancy, std::span<const Layout> layouts);

/// What all the arenas need together.
[[nodiscard]] Bytes least_total_arena(const Tenancy& tenancy);

}  // namespace memplan
