#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "memplan/problem.hpp"

namespace memplan {

/// The bytes [begin, end) of a buffer, during [lower, upper).
struct Box {
  Time lower = 0;
  Time upper = 0;
  Bytes begin = 0;
  Bytes end = 0;

  [[nodiscard]] bool is_empty() const { return lower >= upper || begin >= end; }
  [[nodiscard]] bool meets(const Box& other) const {
    return std::max(lower, other.lower) < std::min(upper, other.upper) &&
           std::max(begin, other.begin) < std::min(end, other.end);
  }
  [[nodiscard]] Box lifted(Bytes by) const { return {lower, upper, begin + by, end + by}; }

  friend bool operator==(const Box&, const Box&) = default;

  /// What it needs of an arena in which every offset is a multiple of `alignment`: that much for
  /// each such multiple that it holds.
  [[nodiscard]] Bytes load(Bytes alignment) const;
};

/// All that one buffer takes. None is empty, and no two meet.
using Boxes = std::vector<Box>;

/// `gaps` are one buffer's, by time.
[[nodiscard]] Boxes cut_at_gaps(const Box& whole, std::span<const Gap> gaps);

/// Those of one buffer, among gaps that are sorted by buffer.
[[nodiscard]] std::span<const Gap> gaps_of(std::size_t buffer, std::span<const Gap> gaps);

/// Appends the gaps of one buffer to `to`, as those of the buffer `as`.
void copy_gaps(std::size_t buffer, std::span<const Gap> from, std::size_t as, std::vector<Gap>& to);

/// What any of them covers.
[[nodiscard]] Boxes union_of(std::vector<Box> boxes);

/// For each time from 0 on, the sum of their loads. None starts before 0.
[[nodiscard]] std::vector<Bytes> loads_of(std::span<const Box> boxes, Bytes alignment);

/// Those that are there at one time, each cut to the bytes that no lower or larger one covers. Each
/// keeps the number that goes with it.
[[nodiscard]] std::vector<std::pair<Box, std::size_t>> visible_at(
    Time time, std::vector<std::pair<Box, std::size_t>> boxes);

/// The indices of two that meet, the later born first. None may be empty.
[[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> find_meeting(
    std::span<const Box> boxes);

}  // namespace memplan
