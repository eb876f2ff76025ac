#include "schedule/stream_clocks.hpp"

#include <algorithm>
#include <map>

#include "schedule/dependencies.hpp"

namespace memplan {

bool has_several_streams(const Graph& graph) {
  return std::ranges::adjacent_find(graph.operators(), std::not_equal_to<>(), &Operator::stream) !=
         graph.operators().end();
}

StreamClocks::StreamClocks(const Graph& graph, const StorageMap& storages, const Order& order)
    : waits_(order.size()) {
  number_streams(graph, order);
  std::vector<std::uint32_t> tick_of(order.size());
  for (std::size_t step = 0; step < order.size(); ++step) {
    tick_of[order[step]] = static_cast<std::uint32_t>(tick_of_step(step));
  }
  std::vector<std::vector<std::uint32_t>> needed_ticks(order.size());
  for (const Dependency& edge : find_dependencies(graph, storages)) {
    needed_ticks[edge.after].push_back(tick_of[edge.before]);
  }

  clocks_.resize(stream_at_.size() * count());
  uses_.resize(graph.tensors().size() * count());
  for (const std::uint32_t index : order) {
    const std::uint32_t tick = tick_of[index];
    set_clock(tick, needed_ticks[index]);
    const Operator& op = graph.operators()[index];
    for (const auto* used : {&op.inputs, &op.outputs, &op.updates}) {
      for (const TensorId id : *used) row(uses_, index_of(id))[stream_at_[tick]] = tick;
    }
  }
}

StreamClocks::Uses StreamClocks::uses_of(TensorId id) const {
  return std::span(uses_).subspan(index_of(id) * count(), count());
}

bool StreamClocks::are_over(Uses uses, Time tick) const {
  const auto clock = std::span(clocks_).subspan(static_cast<std::size_t>(tick) * count(), count());
  return std::ranges::equal(uses, clock, std::less_equal<>());
}

std::vector<Time> StreamClocks::known_over_from(Uses uses) const {
  std::vector<std::uint32_t> using_streams;
  for (std::uint32_t stream = 0; stream < count(); ++stream) {
    if (uses[stream] > 0) using_streams.push_back(stream);
  }
  const auto may_start_before = [&](std::uint32_t tick) {
    return std::ranges::any_of(using_streams, [&](std::uint32_t stream) {
      return uses[stream] == tick || uses[stream] > clocks_[(tick * count()) + stream];
    });
  };
  std::vector<Time> times;
  times.reserve(count());
  for (const std::vector<std::uint32_t>& ticks : ticks_of_stream_) {
    const auto first_sure = std::ranges::partition_point(ticks, may_start_before);
    times.push_back(first_sure == ticks.begin() ? 0 : *std::prev(first_sure) + 1);
  }
  return times;
}

void StreamClocks::number_streams(const Graph& graph, const Order& order) {
  std::map<std::uint32_t, std::uint32_t> numbers;
  stream_at_.push_back(0);  // The start of the run.
  for (const std::uint32_t index : order) {
    const auto [entry, is_new] =
        numbers.try_emplace(graph.operators()[index].stream, numbers.size());
    if (is_new) ticks_of_stream_.emplace_back();
    ticks_of_stream_[entry->second].push_back(static_cast<std::uint32_t>(stream_at_.size()));
    stream_at_.push_back(entry->second);
  }
}

void StreamClocks::set_clock(std::uint32_t tick, std::vector<std::uint32_t>& needed_ticks) {
  const std::span<std::uint32_t> clock = row(clocks_, tick);
  const auto learn_from = [&](std::uint32_t earlier) {
    std::ranges::transform(clock, row(clocks_, earlier), clock.begin(),
                           [](std::uint32_t a, std::uint32_t b) { return std::max(a, b); });
  };
  const std::vector<std::uint32_t>& own = ticks_of_stream_[stream_at_[tick]];
  if (tick != own.front()) learn_from(*std::prev(std::ranges::lower_bound(own, tick)));

  // Latest first, since only a later wait can imply an earlier one.
  std::ranges::sort(needed_ticks, std::greater<>());
  const auto first_tick = static_cast<std::uint32_t>(tick_of_step(0));
  for (const std::uint32_t needed : needed_ticks) {
    if (clock[stream_at_[needed]] >= needed) continue;
    waits_[tick - first_tick].push_back(needed - first_tick);
    learn_from(needed);
  }
  clock[stream_at_[tick]] = tick;
}

std::span<std::uint32_t> StreamClocks::row(std::vector<std::uint32_t>& table,
                                           std::size_t index) const {
  return std::span(table).subspan(index * count(), count());
}

}  // namespace memplan
