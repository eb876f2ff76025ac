#include "pack/conflicts/conflict_graph.hpp"

#include <algorithm>

namespace memplan {
namespace {

/// Past this many steps, a clique is only an edge.
constexpr std::uint64_t most_steps_of_cover = 1'000'000'000;

class CliqueCover {
 public:
  CliqueCover(const ConflictGraph& graph, std::span<const Bytes> weights)
      : graph_(graph), weights_(weights), is_due_(graph.vertex_count()) {
    for (std::uint32_t vertex = 0; vertex < graph.vertex_count(); ++vertex) {
      is_covered_.emplace_back(graph.neighbours(vertex).size());
    }
  }

  std::vector<std::vector<std::uint32_t>> cover(std::span<const std::uint32_t> vertices) && {
    std::vector<bool> is_earlier(graph_.vertex_count());
    for (const std::uint32_t vertex : vertices) {
      const std::span<const std::uint32_t> around = graph_.neighbours(vertex);
      for (std::size_t i = 0; i < around.size(); ++i)
        is_due_[around[i]] = is_earlier[around[i]] && !is_covered_[vertex][i];
      for (const std::uint32_t other : around) {
        if (is_due_[other]) add_clique(vertex, other);
      }
      if (around.empty()) cliques_.push_back({vertex});
      is_earlier[vertex] = true;
    }
    return std::move(cliques_);
  }

 private:
  void add_clique(std::uint32_t vertex, std::uint32_t other) {
    std::vector<std::uint32_t> clique{vertex};
    std::vector<std::uint32_t> common;
    if (steps_ < most_steps_of_cover)
      common.assign(graph_.neighbours(vertex).begin(), graph_.neighbours(vertex).end());
    for (std::uint32_t next = other;;) {
      clique.push_back(next);
      is_due_[next] = false;
      keep_neighbours_of(next, common);
      if (common.empty()) break;
      next = std::ranges::max(common, {}, [&](std::uint32_t each) {
        return std::pair<bool, Bytes>(is_due_[each], weights_[each]);
      });
    }
    std::ranges::sort(clique);
    for (const std::uint32_t member : clique) mark_covered(member, clique);
    cliques_.push_back(std::move(clique));
  }

  void keep_neighbours_of(std::uint32_t vertex, std::vector<std::uint32_t>& sorted) {
    if (sorted.empty()) return;
    steps_ += sorted.size() + graph_.neighbours(vertex).size();
    std::vector<std::uint32_t> kept;
    std::ranges::set_intersection(sorted, graph_.neighbours(vertex), std::back_inserter(kept));
    sorted = std::move(kept);
  }

  void mark_covered(std::uint32_t vertex, std::span<const std::uint32_t> clique) {
    const std::span<const std::uint32_t> around = graph_.neighbours(vertex);
    auto at = around.begin();
    for (const std::uint32_t other : clique) {
      if (other == vertex) continue;
      at = std::lower_bound(at, around.end(), other);
      is_covered_[vertex][static_cast<std::size_t>(at - around.begin())] = true;
    }
  }

  const ConflictGraph& graph_;
  std::span<const Bytes> weights_;
  /// For each vertex, and within it each neighbour.
  std::vector<std::vector<bool>> is_covered_;
  /// The earlier neighbours of the current vertex that share no clique with it yet.
  std::vector<bool> is_due_;
  std::vector<std::vector<std::uint32_t>> cliques_;
  std::uint64_t steps_ = 0;
};

}  // namespace

ConflictGraph::ConflictGraph(std::size_t vertex_count, std::span<const Conflict> conflicts)
    : neighbours_(vertex_count) {
  for (const auto& [one, other] : conflicts) {
    neighbours_[one].push_back(other);
    neighbours_[other].push_back(one);
  }
  for (std::vector<std::uint32_t>& around : neighbours_) {
    std::ranges::sort(around);
    around.erase(std::ranges::unique(around).begin(), around.end());
    edge_count_ += around.size();
  }
  edge_count_ /= 2;
}

std::vector<std::vector<std::uint32_t>> cover_with_cliques(const ConflictGraph& graph,
                                                           std::span<const std::uint32_t> vertices,
                                                           std::span<const Bytes> weights) {
  return CliqueCover(graph, weights).cover(vertices);
}

}  // namespace memplan
