#pragma once

#include <functional>

#include "import/shapes/call.hpp"

// Elements by position, for evaluators. An index has one coordinate for each axis.
namespace memplan::shapes::standard {

/// The place of an element in row-major order. A negative coordinate counts from the end. Throws
/// `Error` for an index outside the shape.
[[nodiscard]] std::size_t offset_of(const Shape& shape, const Ints& index);

[[nodiscard]] SymInt cell_at(const Call& call, std::size_t input, const Ints& index);

/// The same, at an index into a shape that the input broadcasts to.
[[nodiscard]] SymInt broadcast_cell_at(const Call& call, std::size_t input, const Ints& index);

/// Visits each index of a small shape in row-major order. `visit` may change its argument.
void for_each_index(const Shape& shape, const std::function<void(Ints& index)>& visit);

/// Sets the cells of an output, one index at a time. `cell_of` may change its argument.
void fill_output(Call& call, const std::function<SymInt(Ints& index)>& cell_of,
                 std::size_t output = 0);

}  // namespace memplan::shapes::standard
