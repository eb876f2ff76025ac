#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/streams.hpp"

namespace memplan {

/// The in-place permissions that are safe in this order, in the order of their operators: the
/// output fits at the input's aligned offset, and no other name needs those bytes then, later or on
/// another stream. Several may compete for one output, or for the same bytes.
[[nodiscard]] std::vector<InPlace> find_safe_overwrites(
    const Graph& graph, const StorageMap& storages, const Order& order,
    std::span<const Lifetime> lifetimes, const std::optional<Streams>& streams, Bytes alignment);

}  // namespace memplan
