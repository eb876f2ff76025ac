#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "pack/boxes/separations.hpp"

namespace memplan {

/// Exact search for blocks of any shape, as job shops are scheduled (Grimes and Hebrard, 2015).
///
/// Each member has a least and a greatest offset. If the least ones keep every separation, they
/// are a packing. Otherwise the search takes a separation that they break, tries each of its two
/// sides, and narrows the offsets by all the sides that are settled. Members that take part in a
/// failure gain weight, and the weightiest go first after a restart.
///
/// Filling from the bottom would not do here. An overlap's output starts below its input, so a
/// chain of them drifts down, at a cost that no moment's load shows.
class SeparationSearch {
 public:
  struct Result {
    std::optional<Packing> packing;
    bool is_refuted = false;
    std::uint64_t steps = 0;
  };

  SeparationSearch(const BoxInstance& instance, std::vector<Separation> separations,
                   std::uint64_t seed);

  /// Divides the optimum.
  [[nodiscard]] Bytes granularity() const { return granularity_; }

  /// Seeks a packing within the capacity, for about `steps`. Every other restart first tries the
  /// sides that `guide` has.
  [[nodiscard]] Result solve(Bytes capacity, const Packing& guide, std::uint64_t steps);

 private:
  using Offset = std::int64_t;
  enum class Side : std::uint8_t { open, below, above };

  struct Member {
    Offset least = 0;
    Offset most = 0;
    double weight = 1;
    /// The length of the chain of sides that has raised `least` in this propagation.
    std::uint32_t depth = 0;
    bool is_pending = false;
    std::vector<std::uint32_t> separations = {};
  };

  struct Change {
    enum class Kind : std::uint8_t { least, most, side, dequeued };
    Kind kind;
    std::uint32_t index;
    Offset before;
  };

  struct Decision {
    std::size_t changes;
    std::uint32_t separation;
    /// `open` once that has been tried too.
    Side other;
  };

  enum class Descent : std::uint8_t { solved, refuted, given_up };

  bool start(Bytes capacity);
  Descent descend(std::span<const Bytes> guide, std::uint64_t most_failures);
  std::optional<std::uint32_t> next_broken();
  Side first_side(const Separation& separation, std::span<const Bytes> guide);
  bool settle(std::uint32_t separation, Side side);
  bool propagate();
  bool revise(std::uint32_t separation);
  bool keep_apart(std::uint32_t low, std::uint32_t high, Offset distance);
  void mark_pending(std::uint32_t member);
  void enqueue(std::uint32_t separation);
  void undo(std::size_t changes);
  [[nodiscard]] bool is_broken(std::uint32_t separation) const;

  const BoxInstance& instance_;
  std::vector<Separation> separations_;
  Bytes granularity_ = 0;
  Random random_;
  std::uint64_t restarts_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t most_steps_ = 0;

  std::vector<Member> members_;
  std::vector<Side> sides_;
  std::vector<Change> changes_;
  /// The members whose separations have yet to be revised.
  std::deque<std::uint32_t> pending_;
  /// The members that have a `depth`.
  std::vector<std::uint32_t> raised_;
  /// By urgency. It has every separation that is broken, and some that no longer are.
  std::priority_queue<std::pair<double, std::uint32_t>> broken_;
  std::vector<bool> is_queued_;
};

}  // namespace memplan
