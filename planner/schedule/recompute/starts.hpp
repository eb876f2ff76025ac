#pragma once

#include <vector>

#include "schedule/recompute/program.hpp"

// Runnable sequences for the search to start from.
namespace memplan::recompute {

/// Each task once, in the program's order.
[[nodiscard]] Sequence plain_sequence(const Program& program);

/// Operators that run again after one moment, so that their results need not be live then.
struct Cut {
  /// For each operator, whether it has run by then.
  std::vector<bool> has_run;
  std::vector<bool> runs_again;
};

/// The same, with each of the cut's reruns that is allowed, just before its result is first read.
[[nodiscard]] Sequence sequence_with(const Program& program, const Cut& cut);

}  // namespace memplan::recompute
