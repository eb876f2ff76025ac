#pragma once

#include "pack/boxes/box_instance.hpp"
#include "pack/search_options.hpp"

namespace memplan {

/// The better of first fit by falling size, and the same for the enclosing rectangles.
[[nodiscard]] StrategyResult pack_boxes_largest_first(const BoxInstance& instance,
                                                      const SearchOptions& options);

/// First fit under each ranking; then `auto` for the enclosing rectangles, so that a shape never
/// costs anything; then exact search, by turns with first fit with feedback.
[[nodiscard]] StrategyResult pack_boxes_auto(const BoxInstance& instance,
                                             const SearchOptions& options);

}  // namespace memplan
