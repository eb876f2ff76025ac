#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "memplan/problem.hpp"
#include "model/boxes.hpp"
#include "model/stream_lifetimes.hpp"

namespace memplan {

struct TableLayout;

struct detail::ProblemData {
  std::vector<Buffer> buffers;
  std::string name;
  std::string source;
  /// Its table has gaps, and each buffer is taken to be live all through them.
  bool ignores_gaps = false;
  /// If its times belong to several streams. The buffers' own lifetimes then hold for one order.
  std::optional<StreamLifetimes> streams;
  /// The bytes below this are taken. Pins count from here.
  Bytes floor = 0;
  /// If it was read from a CSV.
  std::shared_ptr<const TableLayout> table;
  std::vector<Gap> gaps = {};
  std::vector<Anchor> anchors = {};
  /// For each buffer, if they are not all rectangles. Its own lifetime and size then enclose them.
  /// This is all that the packers see of gaps and anchors.
  std::vector<Boxes> boxes = {};
  std::vector<Conflict> conflicts = {};
  // Each is empty, or has an entry for each buffer.
  std::vector<Bytes> traffic = {};
  std::vector<std::vector<std::string>> memories = {};
  /// Why its table's columns for those two could not be read.
  std::optional<Error> fault_in_memory_columns = {};

  [[nodiscard]] static const ProblemData& of(const Problem& problem) { return *problem.data_; }
  /// Throws `Error` as the constructor of `Problem` does.
  [[nodiscard]] Problem into_problem() &&;
};

/// What one buffer takes, by its boxes or else by its life and its gaps.
[[nodiscard]] Boxes boxes_of(const detail::ProblemData& problem, std::size_t buffer);

/// Those buffers, in that order, with their boxes, gaps and anchors. It keeps the base of each.
[[nodiscard]] Problem with_only_buffers(const Problem& problem,
                                        std::span<const std::uint32_t> kept);

}  // namespace memplan
