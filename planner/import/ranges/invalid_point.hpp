#pragma once

#include "import/ranges/partition.hpp"

namespace memplan {

/// A region in which reading the model failed.
struct InvalidPoint {
  Error error;
  symbolic::Region region;
  std::string point;
};

/// Names the point and, if the model is valid anywhere, a condition that leaves the region out.
[[nodiscard]] Error explain(const InvalidPoint& invalid, const Partition& valid);

}  // namespace memplan
