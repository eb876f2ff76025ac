#include "base/flow_network.hpp"

#include <algorithm>
#include <utility>

namespace memplan {

void FlowNetwork::add_arc(std::uint32_t from, std::uint32_t to, std::int64_t capacity) {
  const auto index = static_cast<std::uint32_t>(arcs_.size());
  arcs_.push_back({to, std::exchange(first_arc_[from], index), capacity});
  arcs_.push_back({from, std::exchange(first_arc_[to], index + 1), 0});
}

std::optional<std::vector<bool>> FlowNetwork::min_cut(std::uint32_t source, std::uint32_t sink,
                                                      std::vector<std::uint32_t> preferred,
                                                      WorkBudget& budget) {
  std::vector<std::uint32_t> to_sink = distances_from({sink}, Direction::against, source);
  while (to_sink[source] != none) {
    if (budget.is_spent()) return std::nullopt;
    budget.spend(arcs_.size() / 4);
    fill_shortest_paths(source, to_sink, budget);
    to_sink = distances_from({sink}, Direction::against, source);
  }

  std::erase_if(preferred, [&](std::uint32_t node) { return to_sink[node] != none; });
  preferred.push_back(source);
  std::vector<bool> is_with_source;
  for (const std::uint32_t distance : distances_from(std::move(preferred), Direction::along)) {
    is_with_source.push_back(distance != none);
  }
  return is_with_source;
}

std::vector<std::uint32_t> FlowNetwork::distances_from(std::vector<std::uint32_t> starts,
                                                       Direction direction,
                                                       std::uint32_t goal) const {
  std::vector<std::uint32_t> distances(first_arc_.size(), none);
  std::vector<std::uint32_t> reached = std::move(starts);
  for (const std::uint32_t node : reached) distances[node] = 0;
  std::size_t count = reached.size();
  reached.resize(count + distances.size());
  const std::uint32_t reversal = direction == Direction::along ? 0 : 1;
  for (std::size_t i = 0; i < count && reached[i] != goal; ++i) {
    const std::uint32_t node = reached[i];
    for (std::uint32_t arc = first_arc_[node]; arc != none; arc = arcs_[arc].next) {
      const std::uint32_t other = arcs_[arc].to;
      if (distances[other] != none || arcs_[arc ^ reversal].room == 0) continue;
      distances[other] = distances[node] + 1;
      reached[count++] = other;
    }
  }
  return distances;
}

void FlowNetwork::fill_shortest_paths(std::uint32_t source,
                                      const std::vector<std::uint32_t>& to_sink,
                                      WorkBudget& budget) {
  std::vector<std::uint32_t> untried = first_arc_;
  std::vector<std::uint32_t> path;
  while (untried[source] != none && !budget.is_spent()) {
    const std::uint32_t node = path.empty() ? source : arcs_[path.back()].to;
    const std::uint32_t arc = untried[node];
    if (to_sink[node] == 0) {
      budget.spend(path.size());
      fill(path);
      path.clear();
    } else if (arc == none) {
      path.pop_back();
    } else if (const Arc& out = arcs_[arc];
               out.room > 0 && to_sink[out.to] == to_sink[node] - 1 && untried[out.to] != none) {
      path.push_back(arc);
    } else {
      untried[node] = out.next;
    }
  }
}

void FlowNetwork::fill(const std::vector<std::uint32_t>& path) {
  std::int64_t flow = unlimited;
  for (const std::uint32_t arc : path) flow = std::min(flow, arcs_[arc].room);
  for (const std::uint32_t arc : path) {
    arcs_[arc].room -= flow;
    arcs_[arc ^ 1U].room += flow;
  }
}

}  // namespace memplan
