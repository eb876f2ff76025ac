#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/basics.hpp"

namespace memplan {

/// Unlike a range of times or bytes, it includes both of its ends.
struct DimRange {
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  friend bool operator==(const DimRange&, const DimRange&) = default;
};

using DimRanges = std::map<std::string, DimRange, std::less<>>;

/// The values of the dimensions for which one set of offsets holds. A *point* is one value for
/// each range. Expressions have + - *, an exact /, a flooring // and brackets.
struct DimDomain {
  DimRanges ranges = {};
  /// Dimensions that follow from others, such as "total" from "past+seq".
  std::map<std::string, std::string, std::less<>> derived = {};
  /// Conditions that leave points out, such as "total<=2048".
  std::vector<std::string> where = {};

  [[nodiscard]] bool empty() const { return ranges.empty() && derived.empty() && where.empty(); }
  [[nodiscard]] bool binds(std::string_view name) const {
    return ranges.contains(name) || derived.contains(name);
  }
};

/// Sets a dimension from text as people type it, replacing any earlier value. "8" goes to `dims`,
/// and "1..8" or "past+seq" to `domain`. Throws `Error` for a bad number.
MEMPLAN_API void set_dim(const std::string& name, std::string_view text, Dims& dims,
                         DimDomain& domain);

}  // namespace memplan
