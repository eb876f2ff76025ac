#pragma once

#include "pack/instance.hpp"

namespace memplan {

/// The strategy `auto`: skyline passes under each ranking, largest-first where it is affordable,
/// then passes that learn from the last. It stops at the first arena within `target`, or when a
/// fixed amount of work is spent, so the result never depends on the clock.
[[nodiscard]] Packing pack_portfolio(const Instance& instance, Bytes target);

}  // namespace memplan
