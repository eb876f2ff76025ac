#include "pack/streams/concurrent_bound.hpp"

#include <algorithm>

#include "base/flow_network.hpp"

namespace memplan {
namespace {

/// A time for each stream. A buffer is live there if it is born and no stream is sure that it is
/// dead. Such buffers all conflict.
class Frontier {
 public:
  Frontier(const StreamConflicts& conflicts, Time start)
      : conflicts_(conflicts),
        times_(conflicts.lifetimes().stream_count, start),
        objections_(conflicts.member_count()) {
    for (std::uint32_t member = 0; member < objections_.size(); ++member) {
      for (std::size_t stream = 0; stream < times_.size(); ++stream)
        objections_[member] += objects(stream, start, member);
    }
  }

  /// Moves one stream to its best time, and returns the bytes there.
  Bytes move(std::size_t stream) {
    const Time before = times_[stream];
    std::vector<std::pair<Time, std::int64_t>> changes;
    for (std::uint32_t member = 0; member < objections_.size(); ++member) {
      // Most have several, which spares a look at their lives.
      const int count = objections_[member];
      if (count > 1 || count > objects(stream, before, member)) continue;
      const auto [lower, upper] = life_on(stream, member);
      const auto size = static_cast<std::int64_t>(conflicts_.item(member).size);
      changes.insert(changes.end(), {{lower, size}, {upper, -size}});
    }
    std::ranges::sort(changes);

    std::int64_t load = 0;
    std::int64_t peak = 0;
    for (const auto& [time, change] : changes) {
      load += change;
      if (load <= peak) continue;
      peak = load;
      times_[stream] = time;
    }
    if (times_[stream] != before) count_again(stream, before);
    return static_cast<Bytes>(peak);
  }

 private:
  void count_again(std::size_t stream, Time before) {
    for (std::uint32_t member = 0; member < objections_.size(); ++member)
      objections_[member] +=
          objects(stream, times_[stream], member) - objects(stream, before, member);
  }

  [[nodiscard]] std::pair<Time, Time> life_on(std::size_t stream, std::uint32_t member) const {
    const Item& item = conflicts_.item(member);
    const StreamLifetimes& lifetimes = conflicts_.lifetimes();
    return {lifetimes.birth_streams[item.buffer] == stream ? item.lower : 0,
            lifetimes.known_dead_of(item.buffer)[stream]};
  }

  /// 1 if the stream, at that time, rules out that the member is live.
  [[nodiscard]] int objects(std::size_t stream, Time time, std::uint32_t member) const {
    const auto [lower, upper] = life_on(stream, member);
    return time < lower || time >= upper ? 1 : 0;
  }

  const StreamConflicts& conflicts_;
  std::vector<Time> times_;
  /// For each member: how many streams rule it out.
  std::vector<int> objections_;
};

/// Some items in a row, and the earlier ones that any of them may conflict with.
struct Stretch {
  std::vector<std::uint32_t> items;
  /// The highest of their ends in a packing. No set of them that all conflict is heavier.
  Bytes top = 0;
};

/// Each set of items that all conflict lies in the stretch where its last one is born.
std::vector<Stretch> cut_into_stretches(const StreamConflicts& conflicts, const Packing& packing) {
  constexpr std::size_t least_births = 256;
  const std::span<const Item> items = conflicts.instance().items;
  std::vector<Stretch> stretches;
  std::vector<std::uint32_t> open;
  for (std::uint32_t next = 0; next < items.size();) {
    std::erase_if(open, [&](std::uint32_t i) {
      return std::ranges::max(conflicts.lifetimes().known_dead_of(items[i].buffer)) <=
             items[next].lower;
    });
    const std::size_t end = std::min(next + std::max(open.size(), least_births), items.size());
    while (next < end) open.push_back(next++);
    Stretch& stretch = stretches.emplace_back(Stretch{open});
    for (const std::uint32_t i : open)
      stretch.top = std::max(stretch.top, packing.offsets[i] + items[i].size);
  }
  return stretches;
}

/// "Is surely dead before that one is born" is a partial order, so this is its heaviest antichain.
/// By Dilworth's theorem, a maximum flow from deaths to later births finds it. 0 if the budget
/// ends.
Bytes heaviest_antichain(const StreamConflicts& conflicts, std::span<const std::uint32_t> items,
                         WorkBudget& budget) {
  const StreamLifetimes& lifetimes = conflicts.lifetimes();
  // The nodes are the deaths, the births, the source and the sink.
  const auto count = static_cast<std::uint32_t>(items.size());
  const std::uint32_t source = 2 * count;
  FlowNetwork network(source + 2);
  std::vector<std::vector<std::uint32_t>> births(lifetimes.stream_count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Item& item = conflicts.item(items[i]);
    network.add_arc(source, i, static_cast<std::int64_t>(item.size));
    network.add_arc(count + i, source + 1, static_cast<std::int64_t>(item.size));
    std::vector<std::uint32_t>& own = births[lifetimes.birth_streams[item.buffer]];
    if (!own.empty()) network.add_arc(count + own.back(), count + i, FlowNetwork::unlimited);
    own.push_back(i);
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::span<const Time> known_dead =
        lifetimes.known_dead_of(conflicts.item(items[i]).buffer);
    for (std::size_t stream = 0; stream < births.size(); ++stream) {
      const auto after = std::ranges::lower_bound(
          births[stream], known_dead[stream], {},
          [&](std::uint32_t born) { return conflicts.item(items[born]).lower; });
      if (after != births[stream].end()) network.add_arc(i, count + *after, FlowNetwork::unlimited);
    }
  }
  budget.spend(count * births.size());

  const std::optional<std::vector<bool>> cut = network.min_cut(source, source + 1, {}, budget);
  Bytes bytes = 0;
  for (std::uint32_t i = 0; cut && i < count; ++i) {
    if ((*cut)[i] && !(*cut)[count + i]) bytes += conflicts.item(items[i]).size;
  }
  return bytes;
}

}  // namespace

Bytes concurrent_lower_bound(const StreamConflicts& conflicts) {
  constexpr int sweeps = 3;
  const std::size_t stream_count = conflicts.lifetimes().stream_count;
  Bytes bound = conflicts.instance().lower_bound;
  for (const Time start : {conflicts.instance().peak_time, Time{0}}) {
    Frontier frontier(conflicts, start);
    for (std::size_t move = 0; move < sweeps * stream_count; ++move) {
      bound = std::max(bound, frontier.move(move % stream_count));
    }
  }
  return bound;
}

Bytes heaviest_conflicting_set(const StreamConflicts& conflicts, const Packing& packing,
                               Bytes bound, WorkBudget budget) {
  std::vector<Stretch> stretches = cut_into_stretches(conflicts, packing);
  std::ranges::stable_sort(stretches, std::greater<>(), &Stretch::top);
  for (const Stretch& stretch : stretches) {
    if (stretch.top <= bound || budget.is_spent()) break;
    bound = std::max(bound, heaviest_antichain(conflicts, stretch.items, budget));
  }
  return bound;
}

}  // namespace memplan
