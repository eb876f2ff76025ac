#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "memplan/graph.hpp"

namespace memplan {

/// The one place of a tied input and its outputs, in all graphs.
struct Home {
  Bytes bytes = 0;
  Bytes alignment = 1;
  std::optional<Bytes> pin;
};

/// By the input's name.
using Homes = std::map<std::string, Home, std::less<>>;

/// Throws `Error` for a tie whose input no graph has in its arena.
[[nodiscard]] Homes find_homes(std::span<const Graph> graphs);

}  // namespace memplan
