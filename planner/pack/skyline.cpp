#include "pack/skyline.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/arithmetic.hpp"

namespace memplan {
namespace {

/// A slice needs its load plus the holes that are left in it. Following only the busiest slice of
/// each block costs next to nothing, and often shows early that a pass has lost.
class HoleWatch {
 public:
  /// With pins, what the skyline rises over need not be a hole, so nothing is followed.
  explicit HoleWatch(const Instance& instance) {
    const std::span<const Bytes> loads = instance.loads;
    for (std::size_t first = 0; first < loads.size() && instance.pins.empty(); first += block) {
      const auto busiest =
          std::ranges::max_element(loads.subspan(first, std::min(block, loads.size() - first)));
      watched_.push_back({static_cast<std::uint32_t>(busiest - loads.begin()), *busiest});
    }
  }

  /// Returns an arena that the pass now needs at least.
  Bytes add_hole(Span span, Bytes begin, Bytes end) {
    Bytes needed = 0;
    for (std::size_t i = span.first / block; i < watched_.size() && i * block < span.end; ++i) {
      Watched& each = watched_[i];
      // A hole counts only while something is still to be placed above it.
      if (each.slice < span.first || each.slice >= span.end || each.needed <= begin) continue;
      each.needed += end - begin;
      needed = std::max(needed, each.needed);
    }
    return needed;
  }

 private:
  static constexpr std::size_t block = 256;

  struct Watched {
    std::uint32_t slice;
    Bytes needed;
  };

  std::vector<Watched> watched_;
};

}  // namespace

SkylinePacker::SkylinePacker(const Instance& instance)
    : instance_(instance), unplaced_(instance.items) {
  if (!instance.pins.empty()) pins_.emplace(instance);
}

Packing SkylinePacker::pack(std::span<const std::uint32_t> order) {
  return try_to_beat(std::numeric_limits<Bytes>::max(), order).value_or(Packing());
}

std::optional<Packing> SkylinePacker::try_to_beat(Bytes arena,
                                                  std::span<const std::uint32_t> order) {
  unplaced_.reset(order);
  HoleWatch holes(instance_);
  Packing packing{std::vector<Bytes>(order.size()), instance_.least_arena};

  // The skyline is `behind`, then `here`, then `ahead` in reverse, with a wall at either end.
  // Heights fall through `behind` to `here`, so `here` is a valley if the next segment is higher.
  constexpr Segment wall{{}, std::numeric_limits<Bytes>::max()};
  std::vector<Segment> behind{wall};
  std::vector<Segment> ahead{wall};
  Segment here{{0, static_cast<std::uint32_t>(instance_.loads.size())}, 0};
  const auto pop = [](std::vector<Segment>& side) {
    const Segment nearest = side.back();
    side.pop_back();
    return nearest;
  };

  for (std::size_t left = order.size(); left > 0;) {
    if (behind.back().height < here.height) {
      ahead.push_back(std::exchange(here, pop(behind)));
    } else if (behind.back().height == here.height) {
      here.span.first = pop(behind).span.first;
    } else if (ahead.back().height == here.height) {
      here.span.end = pop(ahead).span.end;
    } else if (ahead.back().height < here.height) {
      behind.push_back(std::exchange(here, pop(ahead)));
    } else if (const Choice choice = choose(here, order); choice.rank == SpanTree::no_rank) {
      const Bytes floor =
          std::exchange(here.height, std::min(behind.back().height, ahead.back().height));
      if (holes.add_hole(here.span, floor, here.height) >= arena) return std::nullopt;
    } else {
      const Item& item = instance_.items[order[choice.rank]];
      const Segment top{item.span, choice.offset + item.size};
      packing.offsets[order[choice.rank]] = choice.offset;
      packing.arena = std::max(packing.arena, top.height);
      if (packing.arena >= arena) return std::nullopt;
      --left;
      if (item.span.end < here.span.end) {
        ahead.push_back({{item.span.end, here.span.end}, here.height});
      }
      if (here.span.first < item.span.first) {
        ahead.push_back(top);
        here.span.end = item.span.first;
      } else {
        here = top;
      }
    }
  }
  return packing;
}

SkylinePacker::Choice SkylinePacker::choose(const Segment& valley,
                                            std::span<const std::uint32_t> order) {
  // Alignment or a pin may lift an item off the floor. The next best few then get their chance.
  constexpr std::size_t most_tries = 4;
  std::array<std::uint32_t, most_tries> tried{};
  std::size_t tries = 0;
  Choice best;
  while (tries < most_tries) {
    const std::uint32_t rank = unplaced_.best_inside(valley.span);
    if (rank == SpanTree::no_rank) break;
    unplaced_.set_rank(order[rank], SpanTree::no_rank);
    const Bytes offset = lowest_offset(instance_.items[order[rank]], valley.height);
    if (tries == 0 || offset < best.offset) best = {rank, offset};
    tried.at(tries++) = rank;
    if (offset == valley.height) break;
  }
  for (const std::uint32_t rank : std::span(tried).first(tries)) {
    if (rank != best.rank) unplaced_.set_rank(order[rank], rank);
  }
  return best;
}

Bytes SkylinePacker::lowest_offset(const Item& item, Bytes floor) {
  return pins_ ? pins_->lowest_fit(item, floor) : align_up(floor, item.alignment);
}

}  // namespace memplan
