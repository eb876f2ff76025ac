#pragma once

#include <cstdint>
#include <optional>

#include "pack/instance.hpp"

namespace memplan {

/// The classic rule: buffers by falling size and then by start, each at the lowest offset that is
/// free for its whole life.
[[nodiscard]] Packing pack_largest_first(const Instance& instance);

/// The same, but gives up once the arena reaches `arena_to_beat` or the work passes `most_steps`
/// (see `Occupancy::steps`).
[[nodiscard]] std::optional<Packing> try_largest_first(const Instance& instance,
                                                       Bytes arena_to_beat,
                                                       std::uint64_t most_steps);

}  // namespace memplan
