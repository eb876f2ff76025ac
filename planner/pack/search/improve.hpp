#pragma once

#include "pack/search/race.hpp"
#include "pack/search_options.hpp"

namespace memplan {

/// Shrinks a packing and raises its lower bound, until they meet, the capacity is settled, the
/// gains stop, or the budget ends. Each round goes to the part that ends highest.
[[nodiscard]] StrategyResult improve(const Instance& instance, Packing packing,
                                     const SearchOptions& options, Methods methods);

}  // namespace memplan
