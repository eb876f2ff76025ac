// Finds lifetimes that give a conflict graph, by repeated lexicographic breadth-first search.
//
// Each sweep breaks ties by the reverse of the one before. On an interval graph the sweeps come to
// an order in which, of two vertices that do not conflict, the earlier one can end before the other
// starts (Dusart and Habib, 2017). A vertex then starts the later, the more such vertices precede
// it.

#include <algorithm>
#include <limits>
#include <numeric>

#include "pack/conflicts/conflict_graph.hpp"

namespace memplan {
namespace {

using VertexOrder = std::vector<std::uint32_t>;

constexpr int most_sweeps = 40;

/// The vertices that are left, in groups that have seen the same neighbours. Each keeps its order.
class Partition {
 public:
  explicit Partition(std::uint32_t count)
      : next_(count + 1), previous_(count + 1), group_of_(count), groups_{{0}} {
    for (std::uint32_t i = 0; i <= count; ++i) link(i, i == count ? 0 : i + 1);
  }

  std::uint32_t take_first() {
    const std::uint32_t first = next_.back();
    unlink(first);
    group_of_[first] = taken;
    ++turn_;
    return first;
  }

  /// Moves a neighbour of the vertex that was last taken ahead of those in its group that are none.
  /// The neighbours must come in rising order.
  void advance(std::uint32_t vertex) {
    const std::uint32_t old = group_of_[vertex];
    if (old == taken) return;
    if (groups_[old].split_in != turn_) {
      groups_[old].split_in = turn_;
      groups_[old].ahead = static_cast<std::uint32_t>(groups_.size());
      groups_.push_back({vertex});
    }
    const std::uint32_t head = groups_[old].first;
    if (head == vertex) {
      groups_[old].first = next_[vertex];
    } else {
      link(previous_[vertex], next_[vertex]);
      link(previous_[head], vertex);
      link(vertex, head);
    }
    group_of_[vertex] = groups_[old].ahead;
  }

 private:
  static constexpr std::uint32_t taken = std::numeric_limits<std::uint32_t>::max();

  struct Group {
    std::uint32_t first = 0;
    /// The last turn that split it, and the group that went ahead of it then.
    std::uint32_t split_in = 0;
    std::uint32_t ahead = 0;
  };

  void link(std::uint32_t one, std::uint32_t following) {
    next_[one] = following;
    previous_[following] = one;
  }

  void unlink(std::uint32_t first) {
    groups_[group_of_[first]].first = next_[first];
    link(previous_[first], next_[first]);
  }

  /// A ring through the vertices and, last in these lists, a mark for its start.
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> previous_;
  std::vector<std::uint32_t> group_of_;
  std::vector<Group> groups_;
  std::uint32_t turn_ = 0;
};

std::vector<std::uint32_t> positions_in(const VertexOrder& order) {
  std::vector<std::uint32_t> positions(order.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) positions[order[i]] = i;
  return positions;
}

/// Ties go to the vertex that comes first in `preferred`.
VertexOrder sweep(const ConflictGraph& graph, const VertexOrder& preferred) {
  std::vector<std::vector<std::uint32_t>> ranked_neighbours(preferred.size());
  for (std::uint32_t rank = 0; rank < preferred.size(); ++rank) {
    for (const std::uint32_t other : graph.neighbours(preferred[rank]))
      ranked_neighbours[other].push_back(rank);
  }
  Partition left(graph.vertex_count());
  VertexOrder order;
  while (order.size() < preferred.size()) {
    order.push_back(preferred[left.take_first()]);
    for (const std::uint32_t rank : ranked_neighbours[order.back()]) left.advance(rank);
  }
  return order;
}

VertexOrder by_start(const ConflictGraph& graph, VertexOrder order) {
  const std::vector<std::uint32_t> positions = positions_in(order);
  std::vector<std::uint32_t> ended_before = positions;
  for (const std::uint32_t vertex : order) {
    for (const std::uint32_t other : graph.neighbours(vertex))
      ended_before[vertex] -= positions[other] < positions[vertex] ? 1 : 0;
  }
  std::ranges::stable_sort(order, {}, [&](std::uint32_t vertex) { return ended_before[vertex]; });
  return order;
}

/// With the number of pairs that its lifetimes keep apart.
std::pair<IntervalOrder, std::size_t> lifetimes_in(const ConflictGraph& graph, VertexOrder order) {
  IntervalOrder result{.lower = positions_in(order)};
  std::size_t pairs = 0;
  for (std::uint32_t vertex = 0; vertex < order.size(); ++vertex) {
    std::uint32_t last = result.lower[vertex];
    for (const std::uint32_t other : graph.neighbours(vertex))
      last = std::max(last, result.lower[other]);
    result.upper.push_back(last + 1);
    pairs += last - result.lower[vertex];
  }
  result.vertices = std::move(order);
  result.is_exact = pairs == graph.edge_count();
  return {std::move(result), pairs};
}

}  // namespace

IntervalOrder find_interval_order(const ConflictGraph& graph) {
  VertexOrder order(graph.vertex_count());
  std::iota(order.begin(), order.end(), 0);
  auto [best, fewest_pairs] = lifetimes_in(graph, order);
  VertexOrder before_last;
  for (int sweeps = 0; sweeps < most_sweeps && !best.is_exact; ++sweeps) {
    VertexOrder next = sweep(graph, {order.rbegin(), order.rend()});
    if (next == before_last) break;
    before_last = std::exchange(order, std::move(next));
    auto [found, pairs] = lifetimes_in(graph, by_start(graph, order));
    if (pairs < fewest_pairs) std::tie(best, fewest_pairs) = std::pair(std::move(found), pairs);
  }
  return best;
}

}  // namespace memplan
