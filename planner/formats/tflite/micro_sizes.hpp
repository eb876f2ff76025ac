#pragma once

#include <cstdint>
#include <limits>

#include "formats/tflite/model.hpp"
#include "memplan/basics.hpp"

// TFLite Micro has no dynamic tensors: it gives each the room that its recorded shape asks for.

namespace memplan::tflite {

/// Its sizes and offsets are `int`s.
inline constexpr Bytes micro_largest_arena = std::numeric_limits<std::int32_t>::max();

/// An element takes at least a byte. Throws `Error` for a tensor that the interpreter cannot hold.
[[nodiscard]] Bytes micro_bytes(const Tensor& tensor);

/// Whether the operator's first output may need more room than its record says. Some kernels
/// would then enlarge it over its neighbours, and others write past it. The operator's tensors are
/// in range.
[[nodiscard]] bool outgrows_record(const Subgraph& subgraph, const Operator& op);

}  // namespace memplan::tflite
