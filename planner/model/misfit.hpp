#pragma once

#include <optional>
#include <string>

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
  /// With it the input was planned, and did fit.
  std::optional<Lever> remedy;
  bool strategy_searches = false;
  /// It was asked for, and the input has operators.
  bool may_recompute = false;
};

}  // namespace memplan
