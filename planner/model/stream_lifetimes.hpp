#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "memplan/basics.hpp"

namespace memplan {

inline constexpr std::size_t max_streams = 64;

/// A problem's lifetimes when its times belong to several streams, which run at once.
///
/// A buffer is born at its `lower`, on one stream. It conflicts with a buffer that is born at the
/// same time or later exactly when that one's stream cannot yet be sure that it is dead.
struct StreamLifetimes {
  std::size_t stream_count = 0;
  /// For each buffer.
  std::vector<std::uint32_t> birth_streams;
  /// For each buffer, and within it each stream: the time from which that stream is sure.
  std::vector<Time> known_dead;

  [[nodiscard]] std::span<const Time> known_dead_of(std::size_t buffer) const {
    return std::span(known_dead).subspan(buffer * stream_count, stream_count);
  }
};

}  // namespace memplan
