#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memplan/advise.hpp"
#include "memplan/report.hpp"

namespace memplan {

/// What stands between an input and its capacity, and what would help.
struct Misfit {
  struct Pin {
    std::string name;
    Bytes offset = 0;
    Bytes end = 0;
  };

  /// It ends at 0 if there is none.
  Pin highest_pin;
  Caveat caveat;
  /// With each of these the input was planned, and did fit.
  std::vector<Lever> remedies;
  bool strategy_searches = false;
  /// It was asked for, and the input has operators.
  bool may_recompute = false;
  /// A result at the peak that an operator updates, after which it cannot be recomputed.
  std::optional<std::string> updated_at_peak;
};

}  // namespace memplan
