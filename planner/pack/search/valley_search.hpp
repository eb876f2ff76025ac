#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/random.hpp"
#include "pack/search/board.hpp"

namespace memplan {

enum class Answer : std::uint8_t { found, refuted, unknown };

/// Which of a valley's pieces is tried first.
enum class Preference : std::uint8_t {
  widest,
  snug,  ///< The widest, but favouring one that leaves a smooth skyline.
};

/// Decides exactly whether a puzzle fits a capacity, given enough steps.
///
/// It builds from the bottom up, as MiniMalloc does (Moffitt, ASPLOS 2023), but may work in any
/// valley: a slice whose lowest pieces have nothing lower beside them. It takes the valley with the
/// least freedom, weighted by how often that slice has overflowed, and there the preferred piece.
/// It restarts on the Luby sequence and keeps the weights, so it learns where the puzzle is hard.
class ValleySearch {
 public:
  ValleySearch(const Puzzle& puzzle, std::uint64_t seed,
               Preference preference = Preference::widest);

  /// Works for about `steps` more. With the same capacity as the last call, it goes on from there.
  [[nodiscard]] Answer search(Bytes capacity, std::uint64_t steps);

  /// After `found`. The arena covers the pins too.
  [[nodiscard]] Packing packing() const;
  [[nodiscard]] std::uint64_t steps() const { return board_.steps() + steps_; }

 private:
  void restart();
  /// Empty when every piece is placed.
  [[nodiscard]] std::optional<std::uint32_t> choose_valley();
  [[nodiscard]] std::uint32_t choose_piece(std::uint32_t valley) const;
  [[nodiscard]] float snugness(std::uint32_t piece, Bytes floor) const;
  /// Backjumps until the board is sound again. False if it never is.
  [[nodiscard]] bool recover(std::optional<Board::Failure> failure);

  const Puzzle& puzzle_;
  Board board_;
  Random random_;
  Preference preference_;
  std::optional<Bytes> capacity_;
  std::vector<float> weights_;
  std::vector<float> priorities_;
  std::uint64_t restarts_ = 0;
  std::uint64_t failures_left_ = 0;
  bool takes_lowest_valley_ = false;
  std::uint64_t steps_ = 0;
};

}  // namespace memplan
