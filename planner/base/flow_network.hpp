#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "base/work_budget.hpp"

namespace memplan {

/// Minimum cuts by Dinic's algorithm. Unlike Boost's, it can stop when a budget is spent.
class FlowNetwork {
 public:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  explicit FlowNetwork(std::size_t node_count) : first_arc_(node_count, none) {}

  void add_arc(std::uint32_t from, std::uint32_t to, std::int64_t capacity);

  /// The source's side of a minimum cut, which must be finite. It holds every one of `preferred`
  /// that any minimum cut has on that side.
  [[nodiscard]] std::optional<std::vector<bool>> min_cut(std::uint32_t source, std::uint32_t sink,
                                                         std::vector<std::uint32_t> preferred,
                                                         WorkBudget& budget);

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  enum class Direction : std::uint8_t { along, against };

  /// Arcs come in pairs: the reverse of arc `i` is `i ^ 1`.
  struct Arc {
    std::uint32_t to = 0;
    std::uint32_t next = none;
    std::int64_t room = 0;
  };

  /// Over arcs that have room; `none` for a node that is out of reach, or well beyond `goal`.
  [[nodiscard]] std::vector<std::uint32_t> distances_from(std::vector<std::uint32_t> starts,
                                                          Direction direction,
                                                          std::uint32_t goal = none) const;
  void fill_shortest_paths(std::uint32_t source, const std::vector<std::uint32_t>& to_sink,
                           WorkBudget& budget);
  void fill(const std::vector<std::uint32_t>& path);

  std::vector<std::uint32_t> first_arc_;
  std::vector<Arc> arcs_;
};

}  // namespace memplan
