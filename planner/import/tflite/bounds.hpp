#pragma once

#include "import/tflite/operands.hpp"

// What follows from a shape that is only an upper bound. A rule that is given the bound says
// nothing of smaller sizes, where a slice from the end, say, can be longer.

namespace memplan::tflite {

[[nodiscard]] bool reads_bound(const Operands& in);

/// Whether no extent of a result grows when one of a bounded input shrinks. `has_recorded_rank`
/// says that the file gives the result the rank that it has at the bounds.
[[nodiscard]] bool is_monotone(const Operands& in, bool has_recorded_rank);

/// The most that an output can be, if its operator selects by data.
[[nodiscard]] std::optional<shapes::Shape> worst_case_of(const Operands& in, std::size_t output);

}  // namespace memplan::tflite
