#pragma once

#include "pack/search_options.hpp"

namespace memplan {

/// The strategy `auto`: a skyline pass under each ranking, first fit where it is affordable,
/// and then search. It stops at the first arena that meets the bound or the capacity.
[[nodiscard]] StrategyResult pack_auto(const Instance& instance, const SearchOptions& given);

/// The strategy `exact`: search alone, with one skyline pass to fall back on.
[[nodiscard]] StrategyResult pack_exact(const Instance& instance, const SearchOptions& options);

}  // namespace memplan
