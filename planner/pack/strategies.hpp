#pragma once

#include <span>
#include <string_view>

#include "pack/search_options.hpp"

namespace memplan {

class Conflicts;

struct Strategy {
  std::string_view name;
  PackResult (*pack)(const Instance& instance, const SearchOptions& options);
  PackResult (*pack_streams)(const Conflicts& conflicts, const SearchOptions& options);
};

[[nodiscard]] std::span<const Strategy> all_strategies();

/// Throws `Error` for an unknown name.
[[nodiscard]] const Strategy& find_strategy(std::string_view name);

}  // namespace memplan
