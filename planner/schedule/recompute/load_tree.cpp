#include "schedule/recompute/load_tree.hpp"

#include <algorithm>
#include <array>

namespace memplan::recompute {

LoadTree::LoadTree(const std::vector<std::int64_t>& changes)
    : leaf_count_(static_cast<std::uint32_t>(changes.size())), nodes_(2 * changes.size()) {
  for (std::uint32_t slot = 0; slot < leaf_count_; ++slot) {
    nodes_[leaf_count_ + slot] = {changes[slot], changes[slot]};
  }
  for (std::uint32_t node = leaf_count_ - 1; node > 0; --node) join_children(node);
}

inline void LoadTree::join_children(std::uint32_t node) {
  const Node left = nodes_[std::size_t{2} * node];
  const Node right = nodes_[(std::size_t{2} * node) + 1];
  nodes_[node] = {left.sum + right.sum, std::max(left.peak, left.sum + right.peak)};
}

void LoadTree::add(std::uint32_t begin, std::uint32_t end, std::int64_t bytes) {
  std::uint32_t left = leaf_count_ + begin;
  std::uint32_t right = leaf_count_ + end;
  nodes_[left].peak = nodes_[left].sum += bytes;
  nodes_[right].peak = nodes_[right].sum -= bytes;
  for (left /= 2, right /= 2; left != right; left /= 2, right /= 2) {
    join_children(left);
    join_children(right);
  }
  for (; left > 0; left /= 2) join_children(left);
}

double LoadTree::mean_excess(std::int64_t level) const {
  if (peak() <= level) return 0;
  std::int64_t before = -level;
  double excess = 0;
  for (std::uint32_t node = stretch_count; node < 2 * stretch_count; ++node) {
    excess += static_cast<double>(std::max<std::int64_t>(before + nodes_[node].peak, 0));
    before += nodes_[node].sum;
  }
  return excess / stretch_count;
}

std::uint32_t LoadTree::slot_reaching(std::int64_t level, std::uint32_t start) const {
  std::array<bool, stretch_count> reaches{};
  std::int64_t before = 0;
  for (std::uint32_t stretch = 0; stretch < stretch_count; ++stretch) {
    reaches[stretch] = before + nodes_[stretch_count + stretch].peak >= level;
    before += nodes_[stretch_count + stretch].sum;
  }
  while (!reaches[start % stretch_count]) ++start;

  std::uint32_t node = stretch_count + (start % stretch_count);
  while (node < leaf_count_) {
    const bool is_on_left = nodes_[std::size_t{2} * node].peak == nodes_[node].peak;
    node = (2 * node) + (is_on_left ? 0 : 1);
  }
  return node - leaf_count_;
}

}  // namespace memplan::recompute
