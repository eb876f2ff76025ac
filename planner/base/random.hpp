#pragma once

#include <cstdint>

#include "base/mix_bits.hpp"

namespace memplan {

/// Random numbers that are the same on every machine, which the standard distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix_bits(seed)) {}

  std::uint64_t next() { return mix_bits(state_++); }

  /// In [0, count), for a positive count.
  std::uint64_t below(std::uint64_t count) { return next() % count; }

  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace memplan
