#pragma once

#include "import/shapes/broadcast.hpp"
#include "import/shapes/call.hpp"

namespace memplan::shapes::standard {

/// The shape of an operator's only output.
using ShapeRule = Shape (*)(const Call& call);

/// The rule for one output with the type of an input.
template <ShapeRule shape_of, std::size_t typed_as = 0>
void shaped(Call& call) {
  call.set_type(0, call.dtype(typed_as));
  call.set_shape(0, shape_of(call));
}

/// The rule for one output of a fixed type.
template <Dtype dtype, ShapeRule shape_of>
void typed(Call& call) {
  call.set_type(0, dtype);
  call.set_shape(0, shape_of(call));
}

/// The rule for one output whose size only a run can tell.
template <Dtype dtype>
void dynamic(Call& call) {
  call.set_dynamic(0, dtype);
}

/// The rule for one output with the type and shape of the first input.
void like_input(Call& call);

/// The evaluator for an operator that keeps the elements and their order.
void keep_cells(Call& call);

[[nodiscard]] Shape first_shape(const Call& call);

/// All the inputs' shapes, broadcast together.
[[nodiscard]] Shape broadcast_shape(const Call& call);

/// The shape of an input, requiring at least this rank.
[[nodiscard]] const Shape& shape_from_rank(const Call& call, std::size_t input, std::size_t least);

/// The type that an attribute numbers, if it is there and not 0.
[[nodiscard]] std::optional<Dtype> type_attribute(const Call& call, std::string_view name);

/// A list that was an attribute in early opsets and is an input in later ones. Empty if omitted.
[[nodiscard]] Ints list_argument(const Call& call, std::string_view name, std::size_t input);

/// Each axis as a position. Throws `Error` if one is repeated.
[[nodiscard]] std::vector<std::size_t> axis_indices(const Ints& axes, std::size_t rank);

/// The same, taking no axes to mean all of them.
[[nodiscard]] std::vector<std::size_t> axis_indices_or_all(const Ints& axes, std::size_t rank);

/// The items from `begin` up to `end`, or as many of them as there are.
[[nodiscard]] Ints part(const Ints& list, std::size_t begin, std::size_t end = max_rank);

[[nodiscard]] Ints joined(Ints first, const Ints& second);

/// `list` with `count` items from `position` on replaced.
[[nodiscard]] Ints spliced(const Ints& list, std::size_t position, std::size_t count,
                           const Ints& replacement);

// Arithmetic on numbers from a file. Each throws `Error` if there is no answer.
[[nodiscard]] SymInt divide_exactly(SymInt a, SymInt positive);
[[nodiscard]] SymInt divide_up(SymInt a, SymInt positive);
/// Rounds down.
[[nodiscard]] std::int64_t to_extent(double real);

}  // namespace memplan::shapes::standard
