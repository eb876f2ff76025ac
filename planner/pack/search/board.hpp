#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "pack/search/puzzle.hpp"
#include "pack/search/reasons.hpp"

namespace memplan {

/// A puzzle that is partly solved within a capacity: what the search decides on, and undoes.
///
/// Each unplaced piece has a `low`, the lowest offset still open to it. A decision says that a
/// piece lies under all its unplaced neighbours, and so at its `low`. The only other case is that
/// one of them lies under it, so the two together miss no solution. Each rise of a `low` remembers
/// the decisions behind it, so a failure can jump straight back to one that matters.
class Board {
 public:
  static constexpr Bytes placed = std::numeric_limits<Bytes>::max();

  /// Describes a slice's unplaced pieces.
  struct Slice {
    /// Their least `low`, or `placed` if there are none.
    Bytes floor = 0;
    Bytes unplaced_bytes = 0;
    /// Covers the pieces whose `low` is the floor.
    Span reach;
    /// Small where there is little slack and little choice.
    float freedom = 0;
  };

  struct Failure {
    /// The slice that overflowed, unless a single piece was at fault.
    std::optional<std::uint32_t> slice;
  };

  explicit Board(const Puzzle& puzzle);

  /// Starts afresh. A failure here is final.
  [[nodiscard]] std::optional<Failure> reset(Bytes capacity);

  /// Decides that a piece lies under its unplaced neighbours, none of which may have a lower `low`.
  [[nodiscard]] std::optional<Failure> place(std::uint32_t piece);

  /// After a failure: picks the latest decision behind it. If there is none, there is no solution.
  [[nodiscard]] bool blame_a_decision();
  /// Undoes that decision and all later ones, and takes its other case.
  [[nodiscard]] std::optional<Failure> backjump();

  /// Undoes every decision, but keeps what was proved without any.
  void restart();

  [[nodiscard]] std::span<const Slice> slices() const { return slices_; }
  [[nodiscard]] Bytes low(std::uint32_t piece) const { return lows_[piece]; }
  /// Of a placed piece.
  [[nodiscard]] Bytes offset(std::uint32_t piece) const {
    return rises_[last_rise_[piece]].old_low;
  }
  /// The index entries that were read: a measure of work that needs no clock.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  static constexpr std::uint32_t no_rise = std::numeric_limits<std::uint32_t>::max();

  struct Rise {
    Bytes old_low;
    std::uint32_t piece;
    std::uint32_t previous;
    Reasons::Id reason;
  };

  struct SavedSlice {
    std::uint32_t index;
    Slice slice;
  };

  /// With the lengths of the three logs before it.
  struct Decision {
    std::uint32_t piece;
    std::size_t rises;
    std::size_t saved_slices;
    std::size_t reasons;
  };

  void raise(std::uint32_t piece, Bytes low, Reasons::Id reason);
  [[nodiscard]] Bytes highest(std::uint32_t piece) const;
  void survey(std::uint32_t slice);
  void resurvey(std::uint32_t slice, Bytes bytes_placed);
  /// Gathers why the piece cannot lie below `offset`.
  void explain(std::uint32_t piece, Bytes offset);
  [[nodiscard]] std::optional<Failure> find_failure(std::optional<std::uint32_t> too_high);
  void undo_from(std::size_t depth);

  const Puzzle& puzzle_;
  std::span<const Puzzle::Piece> pieces_;
  Bytes capacity_ = 0;
  std::vector<Bytes> lows_;
  std::vector<std::uint32_t> last_rise_;
  std::vector<Slice> slices_;

  std::vector<Decision> decisions_;
  std::vector<Rise> rises_;
  std::vector<SavedSlice> saved_slices_;
  Reasons reasons_;

  /// The slice that has passed the capacity by most since the last `find_failure`.
  std::optional<std::uint32_t> fullest_;
  std::size_t culprit_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace memplan
