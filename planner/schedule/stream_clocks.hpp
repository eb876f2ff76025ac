#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "schedule/order.hpp"
#include "schedule/storage_map.hpp"

namespace memplan {

[[nodiscard]] bool has_several_streams(const Graph& graph);

/// What is certain about the timing of operators on several streams, as a vector clock for each.
/// Time and memory are the size of the graph times the number of streams.
class StreamClocks {
 public:
  /// The last tick on each stream at which something is used. 0 is never.
  using Uses = std::span<const std::uint32_t>;

  StreamClocks(const Graph& graph, const StorageMap& storages, const Order& order);

  [[nodiscard]] std::size_t count() const { return ticks_of_stream_.size(); }
  /// From 0 to `count()`, whatever numbers the graph gives them.
  [[nodiscard]] std::uint32_t stream_at(Time tick) const {
    return stream_at_[static_cast<std::size_t>(tick)];
  }
  /// By that name, its writer included.
  [[nodiscard]] Uses uses_of(TensorId id) const;

  /// Whether those uses, but for the operator's own, are over when the operator at `tick` starts.
  [[nodiscard]] bool are_over(Uses uses, Time tick) const;
  /// For each stream: the tick after its last operator that may start before they are over, or 0.
  [[nodiscard]] std::vector<Time> known_over_from(Uses uses) const;

  /// The positions on other streams that a position must wait for. None is implied by the others,
  /// or by an earlier wait.
  [[nodiscard]] const std::vector<std::uint32_t>& waits(std::size_t position) const {
    return waits_[position];
  }

 private:
  void number_streams(const Graph& graph, const Order& order);
  void set_clock(std::uint32_t tick, std::vector<std::uint32_t>& needed_ticks);
  [[nodiscard]] std::span<std::uint32_t> row(std::vector<std::uint32_t>& table,
                                             std::size_t index) const;

  std::vector<std::uint32_t> stream_at_;
  std::vector<std::vector<std::uint32_t>> ticks_of_stream_;
  /// For each tick and stream: the last tick there that is over when this one is.
  std::vector<std::uint32_t> clocks_;
  std::vector<std::uint32_t> uses_;
  std::vector<std::vector<std::uint32_t>> waits_;
};

}  // namespace memplan
