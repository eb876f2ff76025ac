#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "import/shapes/dtype.hpp"
#include "symbolic/sym_int.hpp"

namespace memplan::shapes {

using Ints = std::vector<SymInt>;
using Shape = Ints;

/// A small tensor's elements in row-major order: integers and booleans as they are, and reals as
/// the bits of a double. So an operator that only moves elements needs no cases for types.
using Cells = std::vector<SymInt>;

[[nodiscard]] constexpr std::int64_t to_cell(double real) {
  return std::bit_cast<std::int64_t>(real);
}
[[nodiscard]] constexpr double to_real(std::int64_t cell) { return std::bit_cast<double>(cell); }

/// Only tensors of at most this many elements are evaluated.
inline constexpr std::int64_t max_cells = 1024;

inline constexpr std::size_t max_rank = 64;

struct DataFormulas;

/// What is known of a tensor before the model runs.
struct Value {
  Dtype dtype = Dtype::undefined;
  /// Empty if it depends on data, if this is a sequence, or if there is a `fault`.
  std::optional<Shape> shape;
  /// The elements, if it is small and they could be worked out.
  std::shared_ptr<const Cells> cells;
  /// Says that they could be worked out, at a cost, since they or their number vary over a range.
  Postponed postponed;
  /// The members of a sequence, or the zero or one of an optional, if their number is known.
  std::shared_ptr<const std::vector<Value>> members;
  bool is_optional = false;
  /// Whether its elements follow from the elements of an input, rather than from shapes alone.
  bool depends_on_data = false;
  /// Each extent of the shape is only the most that it can be, so nothing may be decided by it.
  bool is_bound = false;
  /// How its extents or its elements follow from numbers that only a run can tell.
  std::shared_ptr<const DataFormulas> formulas;
  /// The number of axes that the model gives it, where the shape is unknown or only a bound.
  std::optional<std::size_t> rank;
  /// Why the shape is unknown. That only matters if a planned tensor turns out to need it.
  std::shared_ptr<const std::string> fault;

  /// For whatever decides a shape by them: it gets them even if they were postponed.
  [[nodiscard]] const Cells* needed_cells() const {
    if (postponed) postponed.demand();
    return cells.get();
  }
  /// Whether it can be planned.
  [[nodiscard]] bool has_size() const { return shape && bits_of(dtype) > 0; }
  /// Whether runs may differ in its shape.
  [[nodiscard]] bool varies_in_size() const { return is_bound || (!shape && !fault); }
  /// A bound of the wrong rank says nothing of any one extent.
  [[nodiscard]] bool bounds_only_size() const {
    return is_bound && shape && rank && *rank != shape->size();
  }
  [[nodiscard]] std::optional<std::size_t> known_rank() const {
    if (rank) return rank;
    return shape ? std::optional(shape->size()) : std::nullopt;
  }
};

/// Throws `Error` for a negative extent, or on overflow.
[[nodiscard]] SymInt element_count(const Shape& shape);

/// The bytes of a dense tensor, rounded up. Throws `Error` on overflow.
[[nodiscard]] SymInt dense_size(const Shape& shape, unsigned element_bits);

[[nodiscard]] std::vector<std::uint64_t> hints_of(const Shape& shape);

/// A constant vector of i64.
[[nodiscard]] Value constant_ints(Ints values);

/// "[1, 3, 224]".
[[nodiscard]] std::string to_text(const Ints& shape);

}  // namespace memplan::shapes
