#include "pack/conflicts/conflicts_as_times.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "model/problem_data.hpp"
#include "pack/conflicts/conflict_graph.hpp"

namespace memplan {
namespace {

/// Up to this many, the pairs that are live together join the listed ones.
constexpr std::size_t most_pairs_of_lifetimes = 2'000'000;

bool are_live_together(const Buffer& one, const Buffer& other) {
  return std::max(one.lower, other.lower) < std::min(one.upper, other.upper);
}

/// Says whether they were few enough.
bool add_pairs_of_lifetimes(std::span<const Buffer> buffers, std::vector<Conflict>& conflicts) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].bytes > 0 && buffers[i].lower < buffers[i].upper) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return buffers[i].lower; });
  const std::size_t listed = conflicts.size();
  for (auto earlier = order.begin(); earlier != order.end(); ++earlier) {
    for (auto later = earlier + 1;
         later != order.end() && buffers[*later].lower < buffers[*earlier].upper; ++later) {
      conflicts.push_back({*earlier, *later});
    }
    if (conflicts.size() - listed <= most_pairs_of_lifetimes) continue;
    conflicts.resize(listed);
    return false;
  }
  return true;
}

/// Gives the buffers boxes for their lives, at times from 0 on. Returns the first time after them.
Time add_boxes_of_lifetimes(detail::ProblemData& problem) {
  std::map<Time, Time> ranks;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const Buffer& buffer = problem.buffers[i];
    problem.boxes[i] =
        cut_at_gaps({buffer.lower, buffer.upper, 0, buffer.bytes}, gaps_of(i, problem.gaps));
    for (const Box& box : problem.boxes[i]) ranks.insert({{box.lower, 0}, {box.upper, 0}});
  }
  Time next = 0;
  for (auto& [time, rank] : ranks) rank = next++;
  for (Boxes& boxes : problem.boxes) {
    for (Box& box : boxes) box = {ranks[box.lower], ranks[box.upper], box.begin, box.end};
  }
  problem.gaps.clear();
  return next;
}

void add_boxes_of_cliques(const ConflictGraph& graph, const IntervalOrder& order, Time moment,
                          detail::ProblemData& problem) {
  std::vector<Bytes> sizes;
  sizes.reserve(problem.buffers.size());
  for (const Buffer& buffer : problem.buffers) sizes.push_back(buffer.bytes);
  for (const std::vector<std::uint32_t>& clique :
       cover_with_cliques(graph, order.vertices, sizes)) {
    // A buffer that has its lifetime needs no moment of its own.
    if (clique.size() == 1 && (sizes[clique[0]] == 0 || !problem.boxes[clique[0]].empty()))
      continue;
    for (const std::uint32_t member : clique) {
      Boxes& boxes = problem.boxes[member];
      if (boxes.empty() || boxes.back().upper != moment)
        boxes.push_back({moment, moment, 0, sizes[member]});
      ++boxes.back().upper;
    }
    ++moment;
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Boxes& boxes = problem.boxes[i];
    problem.buffers[i].lower = boxes.empty() ? 0 : boxes.front().lower;
    problem.buffers[i].upper = boxes.empty() ? 0 : boxes.back().upper;
  }
}

}  // namespace

Problem with_conflicts_as_times(const Problem& problem) {
  if (problem.conflicts().empty()) return problem;
  const std::span<const Buffer> buffers = problem.buffers();
  detail::ProblemData data = detail::ProblemData::of(problem);
  std::vector<Conflict> conflicts = std::exchange(data.conflicts, {});
  std::erase_if(conflicts, [&](Conflict pair) {
    const Buffer& one = buffers[pair.buffer];
    const Buffer& other = buffers[pair.other];
    return one.bytes == 0 || other.bytes == 0 ||
           (data.gaps.empty() && are_live_together(one, other));
  });
  if (conflicts.empty()) return std::move(data).into_problem();

  const bool has_all_pairs = data.gaps.empty() && add_pairs_of_lifetimes(buffers, conflicts);
  const ConflictGraph graph(buffers.size(), conflicts);
  const IntervalOrder order = find_interval_order(graph);
  if (has_all_pairs && order.is_exact) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      data.buffers[i].lower = order.lower[i];
      data.buffers[i].upper = order.upper[i];
    }
  } else {
    data.boxes.resize(buffers.size());
    add_boxes_of_cliques(graph, order, has_all_pairs ? 0 : add_boxes_of_lifetimes(data), data);
  }
  return std::move(data).into_problem();
}

}  // namespace memplan
