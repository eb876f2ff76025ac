#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memplan/plan.hpp"

namespace memplan {

/// What one map shows: a whole plan or, if that has memories, one of those.
struct ArenaView {
  /// It has every tensor, so that all maps share one time axis. Those that lie elsewhere are empty.
  Plan plan;
  std::optional<PlannedMemory> memory;
  std::vector<ReservedRange> reserved;
};

[[nodiscard]] std::vector<ArenaView> arena_views(const Plan& plan);

/// Such as "sram: 60 KiB of 64 KiB".
[[nodiscard]] std::string usage_text(const PlannedMemory& memory);

/// Such as "2 MiB of traffic outside sram, optimal", for a plan that has memories.
[[nodiscard]] std::string traffic_text(const Plan& plan);

}  // namespace memplan
