#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "memplan/problem.hpp"

namespace memplan {

/// Which buffers may not overlap, as a list of neighbours for each.
class ConflictGraph {
 public:
  /// A pair may be given twice, and either way round.
  ConflictGraph(std::size_t vertex_count, std::span<const Conflict> conflicts);

  [[nodiscard]] std::uint32_t vertex_count() const {
    return static_cast<std::uint32_t>(neighbours_.size());
  }
  [[nodiscard]] std::size_t edge_count() const { return edge_count_; }
  /// Rising.
  [[nodiscard]] std::span<const std::uint32_t> neighbours(std::uint32_t vertex) const {
    return neighbours_[vertex];
  }

 private:
  std::vector<std::vector<std::uint32_t>> neighbours_;
  std::size_t edge_count_ = 0;
};

/// An order of the vertices in which each conflicts with little beyond a run of those after it.
struct IntervalOrder {
  std::vector<std::uint32_t> vertices;
  /// For each vertex: its position, and the one after its last neighbour's or its own. As lifetimes
  /// these cover every conflict.
  std::vector<std::uint32_t> lower;
  std::vector<std::uint32_t> upper;
  /// Whether they add none, so that the graph is one of lifetimes.
  bool is_exact = false;
};

[[nodiscard]] IntervalOrder find_interval_order(const ConflictGraph& graph);

/// Cliques that cover every edge, roughly in the order of `vertices`. Each is grown by the heaviest
/// vertices until no more fit, so that its weight is a good bound.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> cover_with_cliques(
    const ConflictGraph& graph, std::span<const std::uint32_t> vertices,
    std::span<const Bytes> weights);

}  // namespace memplan
