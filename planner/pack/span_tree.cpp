#include "pack/span_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace memplan {
namespace {

constexpr std::uint32_t most_items_to_scan = 128;

struct Entry {
  Span span;
  std::uint32_t item;
};

bool lies_inside(Span inner, Span outer) {
  return inner.first >= outer.first && inner.end <= outer.end;
}

/// Orders the entries so that each run of `capacity`, and of each half of it, is a compact box.
void arrange(std::span<Entry> entries, std::size_t capacity, std::size_t leaf_size) {
  if (entries.size() <= leaf_size) return;
  const std::size_t half = capacity / 2;
  if (entries.size() > half) {
    Span least = entries.front().span;
    Span most = least;
    for (const Entry& entry : entries) {
      least = {std::min(least.first, entry.span.first), std::min(least.end, entry.span.end)};
      most = {std::max(most.first, entry.span.first), std::max(most.end, entry.span.end)};
    }
    const auto widest =
        most.first - least.first >= most.end - least.end ? &Span::first : &Span::end;
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Entry& entry) { return entry.span.*widest; });
    arrange(entries.subspan(half), half, leaf_size);
  }
  arrange(entries.first(std::min(half, entries.size())), half, leaf_size);
}

}  // namespace

SpanTree::SpanTree(std::span<const Item> items)
    : leaf_count_(std::bit_ceil((items.size() / leaf_size) + 1)),
      nodes_(2 * leaf_count_),
      points_(leaf_count_ * leaf_size),
      point_of_item_(items.size()),
      ranks_(items.size()) {
  ends_.reserve(items.size());
  for (const Item& item : items) {
    first_starting_.resize(item.span.first + 1, static_cast<std::uint32_t>(ends_.size()));
    ends_.push_back(item.span.end);
  }
  first_starting_.push_back(static_cast<std::uint32_t>(items.size()));

  std::vector<Entry> entries;
  entries.reserve(items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) entries.push_back({items[i].span, i});
  arrange(entries, points_.size(), leaf_size);
  for (std::uint32_t point = 0; point < entries.size(); ++point) {
    points_[point].span = entries[point].span;
    point_of_item_[entries[point].item] = point;
  }
}

void SpanTree::reset(std::span<const std::uint32_t> order) {
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    ranks_[order[rank]] = rank;
  }
  for (std::size_t i = 0; i < ranks_.size(); ++i) points_[point_of_item_[i]].rank = ranks_[i];
  for (std::size_t node = nodes_.size() - 1; node > 0; --node) nodes_[node] = summarise(node);
}

std::uint32_t SpanTree::best_inside(Span span) const {
  const auto first_item_from = [&](std::size_t slice) {
    return first_starting_[std::min(slice, first_starting_.size() - 1)];
  };
  const std::size_t first = first_item_from(span.first);
  const std::size_t end = first_item_from(span.end);
  if (end - first > most_items_to_scan) return search_tree(span);
  std::uint32_t best = no_rank;
  for (std::size_t i = first; i < end; ++i) {
    // With no branch, the compiler compares several at once.
    best = std::min(best, ranks_[i] | (ends_[i] > span.end ? no_rank : 0));
  }
  return best;
}

std::uint32_t SpanTree::search_tree(Span span) const {
  std::uint32_t best = no_rank;
  // Each level leaves at most one sibling waiting.
  std::array<std::size_t, 64> waiting;  // NOLINT(*-member-init): filled before it is read
  std::size_t count = 0;
  waiting[count++] = 1;
  while (count > 0) {
    const std::size_t index = waiting[--count];
    const Node& node = nodes_[index];
    if (node.best.rank >= best || node.latest_first < span.first || node.earliest_end > span.end) {
      continue;
    }
    if (lies_inside(node.best.span, span)) {
      best = node.best.rank;
    } else if (index >= leaf_count_) {
      const auto leaf = std::span(points_).subspan((index - leaf_count_) * leaf_size, leaf_size);
      for (const Point& point : leaf) {
        best = std::min(best, lies_inside(point.span, span) ? point.rank : no_rank);
      }
    } else {
      const std::size_t left = 2 * index;
      const std::size_t better =
          nodes_[left + 1].best.rank < nodes_[left].best.rank ? left + 1 : left;
      waiting[count++] = better ^ 1U;
      waiting[count++] = better;
    }
  }
  return best;
}

void SpanTree::set_rank(std::uint32_t item, std::uint32_t rank) {
  const std::uint32_t point = point_of_item_[item];
  points_[point].rank = ranks_[item] = rank;
  for (std::size_t index = leaf_count_ + (point / leaf_size); index > 0; index /= 2) {
    const Node summary = summarise(index);
    Node& node = nodes_[index];
    if (summary.best.rank == node.best.rank && summary.latest_first == node.latest_first &&
        summary.earliest_end == node.earliest_end) {
      return;
    }
    node = summary;
  }
}

void SpanTree::Node::include(const Node& other) {
  if (other.best.rank < best.rank) best = other.best;
  latest_first = std::max(latest_first, other.latest_first);
  earliest_end = std::min(earliest_end, other.earliest_end);
}

SpanTree::Node SpanTree::summarise(std::size_t node) const {
  if (node < leaf_count_) {
    Node summary = nodes_[2 * node];
    summary.include(nodes_[(2 * node) + 1]);
    return summary;
  }
  Node summary;
  for (const Point& point :
       std::span(points_).subspan((node - leaf_count_) * leaf_size, leaf_size)) {
    if (point.rank != no_rank) summary.include({point, point.span.first, point.span.end});
  }
  return summary;
}

}  // namespace memplan
