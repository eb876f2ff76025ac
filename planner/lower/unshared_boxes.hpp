#pragma once

#include <span>
#include <vector>

#include "lower/footprints.hpp"
#include "lower/joins.hpp"

namespace memplan {

/// For each buffer, its boxes less all that some choice of joins would let it share with an older
/// one. What is left shares no byte in any plan, so whatever bounds these boxes bounds every
/// choice.
///
/// The buffers live in ticks.
[[nodiscard]] std::vector<Boxes> unshared_boxes(const Footprints& footprints,
                                                std::span<const Buffer> buffers,
                                                std::span<const Join> joins);

/// The most that they need at one time.
[[nodiscard]] Bytes peak_load_of(std::span<const Boxes> boxes, Bytes alignment);

}  // namespace memplan
