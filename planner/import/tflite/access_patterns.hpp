#pragma once

#include <span>

#include "import/shapes/access_pattern.hpp"
#include "import/tflite/operands.hpp"

namespace memplan::tflite {

/// `records` are those of the operator's subgraph, and its tensors are known to be among them.
[[nodiscard]] shapes::AccessPattern access_pattern_of(const Operands& in,
                                                      std::span<const Tensor> records);

/// A SPLIT takes its axis before the tensor that it splits.
[[nodiscard]] inline std::size_t leading_arguments_of(const Operator& op) {
  return op.builtin == "SPLIT" ? 1 : 0;
}

}  // namespace memplan::tflite
