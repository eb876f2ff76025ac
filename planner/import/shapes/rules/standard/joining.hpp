#pragma once

#include "import/shapes/value.hpp"

// What the operators on sequences share with `Concat` and `Split`.
namespace memplan::shapes::standard {

[[nodiscard]] Shape concatenated_shape(const std::vector<Shape>& parts, SymInt axis);

/// The elements of a small result of `concatenated_shape`.
[[nodiscard]] Cells concatenated_cells(const std::vector<const Cells*>& parts, const Shape& result,
                                       std::size_t axis);

/// The pieces with these extents along an axis, with their cells if the whole has them.
[[nodiscard]] std::vector<Value> split_value(const Value& whole, std::size_t axis,
                                             const Ints& extents);

/// `count` extents of `chunk`, with the last ones cut short so that they add up to `total`.
[[nodiscard]] Ints chunked(SymInt total, SymInt chunk, std::size_t count);

}  // namespace memplan::shapes::standard
