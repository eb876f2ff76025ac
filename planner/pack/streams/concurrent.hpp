#pragma once

#include "pack/search_options.hpp"
#include "pack/streams/stream_conflicts.hpp"

namespace memplan {

[[nodiscard]] StrategyResult pack_streams_largest_first(const StreamConflicts& conflicts,
                                                        const SearchOptions& options);

/// A stronger bound; first fit under each ranking; then every packing if there are few buffers, or
/// else the single-stream search on lengthened lifetimes; then first fit with feedback.
[[nodiscard]] StrategyResult pack_streams_auto(const StreamConflicts& conflicts,
                                               const SearchOptions& options);

}  // namespace memplan
