#pragma once

#include <optional>

#include "schedule/recompute/anneal.hpp"

namespace memplan::recompute {

/// A series of short annealings towards one aim, which learns from how their results are packed.
///
/// Annealing counts live bytes, but the budget is the packed arena. So after a miss the goal is set
/// lower by what packing has been adding, and the search takes more care to leave room.
class Rounds {
 public:
  /// The first rounds begin at `start`, and the others at the last sequence that was packed.
  /// `annealing` has the aim, the first seed, and the question whether to go on.
  Rounds(const Program& program, Sequence start, Annealing annealing, double effort);

  /// Runs the next round, if there is one.
  [[nodiscard]] std::optional<Annealed> next();

  [[nodiscard]] bool was_packed(const Annealed& found) const {
    return last_packed_ == found.sequence;
  }
  /// With the cost of the views that had to be made again.
  void learn(const Annealed& found, std::int64_t arena, double extra_cost);

 private:
  const Program& program_;
  Sequence start_;
  std::optional<Sequence> last_packed_;
  Goal aim_;
  Annealing annealing_;
  std::size_t count_ = 0;
  /// What packing is expected to add to the load.
  std::int64_t margin_ = 0;
  bool has_missed_ = false;
  bool has_met_ = false;
};

}  // namespace memplan::recompute
