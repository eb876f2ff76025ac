#include "pack/streams/stream_conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/memories.hpp"
#include "pack/occupancy.hpp"

namespace memplan {

/// An `Occupancy` over two copies of the row of births. In the first, a member takes the later
/// births that it conflicts with, and in the second its own. It looks for room the other way round.
class StreamConflicts::SpanSpace {
 public:
  explicit SpanSpace(const StreamConflicts& conflicts)
      : conflicts_(conflicts),
        taken_(2 * conflicts.member_count()),
        in_one_order_(static_cast<std::uint32_t>(conflicts.instance().loads.size())) {}

  Bytes lowest_fit(std::uint32_t member, Bytes floor) {
    const Item& item = conflicts_.item(member);
    return taken_.lowest_fit(spans_of(member, conflicts_.member_count(), 0), item,
                             in_one_order_.lowest_fit(item, floor));
  }

  void take(std::uint32_t member, Bytes offset) {
    in_one_order_.take(conflicts_.item(member), offset);
    for (const Span span : spans_of(member, 0, conflicts_.member_count())) {
      taken_.take(span, offset, conflicts_.item(member).size);
    }
  }

  [[nodiscard]] std::uint64_t steps() const {
    constexpr std::uint64_t steps_per_span = 400;
    const std::size_t spans = conflicts_.later_births_.size() + conflicts_.member_count() + 1;
    return taken_.steps() + in_one_order_.steps() + (steps_per_span * spans);
  }

 private:
  std::span<const Span> spans_of(std::uint32_t member, std::uint32_t later_copy,
                                 std::uint32_t own_copy) {
    const std::uint32_t birth = own_copy + conflicts_.birth_of_[member];
    spans_.assign(1, {birth, birth + 1});
    for (const Span span : conflicts_.later_births(member)) {
      spans_.push_back({later_copy + span.first, later_copy + span.end});
    }
    return spans_;
  }

  const StreamConflicts& conflicts_;
  Occupancy taken_;
  /// Some of the same conflicts. Streams interleave in memory, but here their ranges merge, so this
  /// skips most of a solid stack in one step.
  Occupancy in_one_order_;
  std::vector<Span> spans_;
};

/// The same by the listed pairs: it sorts the neighbours that are placed.
class StreamConflicts::PairSpace {
 public:
  PairSpace(const StreamConflicts& conflicts, const ConflictGraph& pairs)
      : conflicts_(conflicts), pairs_(pairs), taken_(conflicts.member_count()) {}

  Bytes lowest_fit(std::uint32_t member, Bytes floor) {
    obstacles_.clear();
    for (const std::uint32_t other : pairs_.neighbours(member)) {
      if (taken_[other].end > floor) obstacles_.push_back(taken_[other]);
    }
    std::ranges::sort(obstacles_, {}, &ByteRange::begin);
    const Item& item = conflicts_.item(member);
    Bytes offset = align_up(floor, item.alignment);
    for (const auto& [begin, end] : obstacles_) {
      if (offset + item.size <= begin) break;
      offset = std::max(offset, align_up(end, item.alignment));
    }
    return offset;
  }

  void take(std::uint32_t member, Bytes offset) {
    taken_[member] = {offset, offset + conflicts_.item(member).size};
  }

  [[nodiscard]] std::uint64_t steps() const {
    constexpr std::uint64_t steps_per_pair = 25;
    constexpr std::uint64_t steps_per_member = 200;
    return (steps_per_pair * pairs_.edge_count()) + (steps_per_member * (taken_.size() + 1));
  }

 private:
  const StreamConflicts& conflicts_;
  const ConflictGraph& pairs_;
  std::vector<ByteRange> taken_;
  std::vector<ByteRange> obstacles_;
};

StreamConflicts::StreamConflicts(const Instance& instance, const StreamLifetimes& lifetimes)
    : instance_(instance),
      lifetimes_(lifetimes),
      birth_of_(instance.items.size() + instance.pins.size()) {
  using Key = std::tuple<std::uint32_t, Time, std::uint32_t>;
  std::vector<Key> births;
  births.reserve(member_count());
  for (std::uint32_t member = 0; member < member_count(); ++member) {
    births.emplace_back(lifetimes.birth_streams[item(member).buffer], item(member).lower, member);
  }
  std::ranges::sort(births);
  const auto position = [&](const Key& key) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(births, key) - births.begin());
  };

  for (std::uint32_t member = 0; member < member_count(); ++member) {
    const Item& born = item(member);
    birth_of_[member] = position({lifetimes.birth_streams[born.buffer], born.lower, member});
    later_births_starts_.push_back(later_births_.size());
    for (std::uint32_t stream = 0; stream < lifetimes.stream_count; ++stream) {
      const Span span{position({stream, born.lower, member + 1}),
                      position({stream, lifetimes.known_dead_of(born.buffer)[stream], 0})};
      if (span.first < span.end) later_births_.push_back(span);
    }
  }
  later_births_starts_.push_back(later_births_.size());
  list_pairs_if_few();
}

void StreamConflicts::list_pairs_if_few() {
  constexpr std::size_t most_pairs = 4'000'000;
  constexpr std::size_t most_pairs_per_span = 16;
  std::size_t count = 0;
  for (const Span span : later_births_) count += span.end - span.first;
  if (count > std::min(most_pairs, most_pairs_per_span * later_births_.size())) return;

  std::vector<std::uint32_t> member_at(member_count());
  for (std::uint32_t member = 0; member < member_count(); ++member)
    member_at[birth_of_[member]] = member;
  std::vector<Conflict> pairs;
  pairs.reserve(count);
  for (std::uint32_t member = 0; member < member_count(); ++member) {
    for (const Span span : later_births(member)) {
      for (std::uint32_t birth = span.first; birth < span.end; ++birth)
        pairs.push_back({member, member_at[birth]});
    }
  }
  pairs_.emplace(member_count(), pairs);
}

const Item& StreamConflicts::item(std::uint32_t member) const {
  const std::size_t item_count = instance_.items.size();
  return member < item_count ? instance_.items[member] : instance_.pins[member - item_count].item;
}

bool StreamConflicts::conflict(std::uint32_t a, std::uint32_t b) const {
  const auto outlasts_birth = [&](std::uint32_t earlier, std::uint32_t later) {
    return std::ranges::any_of(later_births(earlier), [&](Span span) {
      return span.first <= birth_of_[later] && birth_of_[later] < span.end;
    });
  };
  return outlasts_birth(a, b) || outlasts_birth(b, a);
}

std::optional<Error> StreamConflicts::find_pin_collision(const Problem& problem) const {
  SpanSpace space(*this);
  const auto first = static_cast<std::uint32_t>(instance_.items.size());
  for (std::uint32_t i = 0; i < instance_.pins.size(); ++i) {
    const Pin& pin = instance_.pins[i];
    const bool collides = space.lowest_fit(first + i, pin.offset) != pin.offset;
    for (std::uint32_t j = 0; collides && j < i; ++j) {
      const Pin& other = instance_.pins[j];
      const bool overlaps =
          other.offset < pin.offset + pin.item.size && pin.offset < other.offset + other.item.size;
      if (!overlaps || !conflict(first + i, first + j)) continue;
      const Buffer& buffer = problem.buffers()[pin.item.buffer];
      const Buffer& under = problem.buffers()[other.item.buffer];
      const std::string collision = fmt::format(
          "{} is pinned over {}, which another stream may still be using; move one pin, or order "
          "their operators with 'after'",
          quote(buffer.name), quote(under.name));
      return Error(diagnose({problem.source(), buffer.line}, collision, Code::pin_collision,
                            {buffer.name, under.name}));
    }
    space.take(first + i, pin.offset);
  }
  return std::nullopt;
}

template <class Space>
Packing StreamConflicts::first_fit_in(Space space, std::span<const std::uint32_t> order,
                                      std::uint64_t& steps) const {
  auto member = static_cast<std::uint32_t>(instance_.items.size());
  for (const Pin& pin : instance_.pins) space.take(member++, pin.offset);

  Packing packing{.offsets = std::vector<Bytes>(order.size())};
  for (const std::uint32_t index : order) {
    packing.offsets[index] = space.lowest_fit(index, 0);
    space.take(index, packing.offsets[index]);
  }
  packing.arena = arena_of(instance_, packing.offsets);
  steps += space.steps();
  return packing;
}

Packing StreamConflicts::first_fit(std::span<const std::uint32_t> order,
                                   std::uint64_t& steps) const {
  return pairs_ ? first_fit_in(PairSpace(*this, *pairs_), order, steps)
                : first_fit_in(SpanSpace(*this), order, steps);
}

std::span<const Span> StreamConflicts::later_births(std::uint32_t member) const {
  return {later_births_.data() + later_births_starts_[member],
          later_births_.data() + later_births_starts_[member + 1]};
}

}  // namespace memplan
