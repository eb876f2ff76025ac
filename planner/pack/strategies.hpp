#pragma once

#include <span>
#include <string_view>

#include "pack/search_options.hpp"

namespace memplan {

class BoxInstance;
class StreamConflicts;

/// How a strategy goes through the graphs that share an arena.
enum class Buckets : std::uint8_t {
  hungriest_first,
  in_order,  ///< It keeps blocks from one to the next, so their order counts.
};

struct Strategy {
  std::string_view name;
  StrategyResult (*pack)(const Instance& instance, const SearchOptions& options);
  /// Null if it knows only one stream.
  StrategyResult (*pack_streams)(const StreamConflicts& conflicts,
                                 const SearchOptions& options) = nullptr;
  Buckets buckets = Buckets::hungriest_first;
  /// The strategy that packs an operator's body into its workspace.
  std::string_view for_bodies = name;
  /// Null if it knows only rectangles.
  StrategyResult (*pack_boxes)(const BoxInstance& instance, const SearchOptions& options) = nullptr;

  /// Whether effort, time, threads and seed mean anything to it.
  [[nodiscard]] bool searches() const { return name == "auto" || name == "exact"; }
};

[[nodiscard]] std::span<const Strategy> all_strategies();

/// Throws `Error` for an unknown name.
[[nodiscard]] const Strategy& find_strategy(std::string_view name);

}  // namespace memplan
