#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/plan.hpp"

namespace memplan {

/// What the page and the picture show of one graph. Time runs in columns, one from each of `times`
/// to the next, so that neither sparse nor huge times distort it.
struct Chart {
  /// The bytes [begin, end) of the arena, between two points in columns.
  struct Piece {
    double left = 0;
    double right = 0;
    Bytes begin = 0;
    Bytes end = 0;
  };

  struct Box {
    /// In columns. An in-place tensor takes over in the middle of its operator's column.
    double left = 0;
    double right = 0;
    /// It holds bytes of its own at the peak.
    bool at_peak = false;
    /// A rerun makes it.
    bool is_recomputed = false;
    /// It is a part that lies in its whole.
    bool is_slice = false;
    /// What is drawn of it, if gaps or overlaps leave that no rectangle.
    std::optional<std::vector<Piece>> pieces = {};
  };

  struct Resident {
    std::uint32_t tensor = 0;
    Bytes bytes = 0;
    /// The steps, from the peak on, that read or update it or an alias of it.
    std::vector<std::size_t> readers;
    /// Its bytes go on to hold an output, or an input that is kept.
    bool is_for_caller = false;
  };

  std::string title;
  /// Ascending, and at least two.
  std::vector<Time> times;
  /// One for each of the graph's tensors.
  std::vector<Box> boxes;
  /// For each column, with alignment. Bytes that aliases share count once.
  std::vector<Bytes> live;
  std::size_t peak_column = 0;
  /// At the peak, largest first.
  std::vector<Resident> residents;

  [[nodiscard]] Bytes peak_bytes() const { return live[peak_column]; }
};

/// The first column that starts at or after a time.
[[nodiscard]] std::size_t column_of(std::span<const Time> times, Time time);

/// One for each of the plan's graphs. O(n log n) in the tensors.
[[nodiscard]] std::vector<Chart> charts_of(const Plan& plan);

/// The index of the first chart with the highest peak.
[[nodiscard]] std::size_t hungriest(std::span<const Chart> charts);

}  // namespace memplan
