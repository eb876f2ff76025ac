#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/stream_lifetimes.hpp"
#include "pack/conflicts/conflict_graph.hpp"
#include "pack/instance.hpp"

namespace memplan {

/// Which of an instance's buffers may be live together on several streams.
///
/// Members count through the items and then the pins. All their births are laid out in a row,
/// stream after stream. The later births that a member conflicts with are then one span on each
/// stream. The pairs are listed only if the spans are so short that this is quicker.
class StreamConflicts {
 public:
  StreamConflicts(const Instance& instance, const StreamLifetimes& lifetimes);

  [[nodiscard]] const Instance& instance() const { return instance_; }
  [[nodiscard]] const StreamLifetimes& lifetimes() const { return lifetimes_; }
  [[nodiscard]] std::uint32_t member_count() const {
    return static_cast<std::uint32_t>(birth_of_.size());
  }
  [[nodiscard]] const Item& item(std::uint32_t member) const;
  [[nodiscard]] bool conflict(std::uint32_t a, std::uint32_t b) const;

  /// Two pins that conflict and overlap.
  [[nodiscard]] std::optional<Error> find_pin_collision(const Problem& problem) const;

  /// Puts each item in turn at the lowest offset that is free. Adds the work to `steps`.
  [[nodiscard]] Packing first_fit(std::span<const std::uint32_t> order, std::uint64_t& steps) const;

 private:
  class SpanSpace;
  class PairSpace;

  [[nodiscard]] std::span<const Span> later_births(std::uint32_t member) const;
  void list_pairs_if_few();
  template <class Space>
  [[nodiscard]] Packing first_fit_in(Space space, std::span<const std::uint32_t> order,
                                     std::uint64_t& steps) const;

  const Instance& instance_;
  const StreamLifetimes& lifetimes_;
  std::vector<std::uint32_t> birth_of_;
  std::vector<Span> later_births_;
  std::vector<std::size_t> later_births_starts_;
  std::optional<ConflictGraph> pairs_;
};

}  // namespace memplan
