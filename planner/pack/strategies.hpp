#pragma once

#include <span>
#include <string_view>

#include "pack/instance.hpp"

namespace memplan {

struct Strategy {
  std::string_view name;
  /// It may stop at the first arena of at most `target` bytes, which is at least the lower bound.
  Packing (*pack)(const Instance& instance, Bytes target);
};

[[nodiscard]] std::span<const Strategy> all_strategies();

/// Throws `Error` for an unknown name.
[[nodiscard]] const Strategy& find_strategy(std::string_view name);

}  // namespace memplan
