#pragma once

#include <string>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/report.hpp"

namespace memplan {

/// Options with which the graphs were planned, and did fit the capacity.
struct Remedy {
  /// As a draft.
  std::string options;
  Bytes arena = 0;
};

/// What stands between an input and its capacity, and what would help.
struct Advice {
  struct Pin {
    std::string name;
    Bytes offset = 0;
    Bytes end = 0;
  };

  /// It ends at 0 if there is none.
  Pin highest_pin;
  Caveat caveat;
  /// Those that add the fewest options.
  std::vector<Remedy> remedies;
  bool strategy_searches = false;
  /// It was asked for, and the input has operators.
  bool may_recompute = false;
};

}  // namespace memplan
