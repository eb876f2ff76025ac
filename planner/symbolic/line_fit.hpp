#pragma once

#include <functional>
#include <optional>

#include "symbolic/formula.hpp"

namespace memplan::symbolic {

/// (slope*x + intercept)//divisor.
struct RoundedLine {
  std::int64_t slope = 0;
  std::int64_t intercept = 0;
  std::int64_t divisor = 1;
};

/// One that equals the function at every value of the interval, each of which is tried. Nothing if
/// none is found, the function throws, or the interval is too long to try.
[[nodiscard]] std::optional<RoundedLine> fit_line(
    const std::function<std::int64_t(std::int64_t)>& function, Interval span);

}  // namespace memplan::symbolic
