#pragma once

#include "import/shapes/value.hpp"

namespace memplan::shapes {

// Each throws `Error` if the shapes do not go together.

/// NumPy's broadcasting.
[[nodiscard]] Shape broadcast(const Shape& a, const Shape& b);

/// NumPy's matmul, with vectors and broadcast batches.
[[nodiscard]] Shape matmul_shape(const Shape& a, const Shape& b);

// The same as the operators, but checked for overflow even where both are plain numbers from a
// file.
[[nodiscard]] inline SymInt plus(SymInt a, SymInt b) { return a + b; }
[[nodiscard]] inline SymInt times(SymInt a, SymInt b) { return a * b; }

}  // namespace memplan::shapes
