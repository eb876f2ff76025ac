#pragma once

#include <string_view>

#include "import/tflite/operands.hpp"

namespace memplan::tflite {

/// The ONNX operator whose in-place rule it follows, or nothing.
[[nodiscard]] std::string_view onnx_equivalent(const Operator& op);

/// Otherwise a kernel rescales. With a scale for each channel, the axis would matter too.
[[nodiscard]] bool are_quantised_alike(const Tensor& a, const Tensor& b);

/// Whether the first output has the very bytes of the first input, given that the two have the
/// same number of elements.
[[nodiscard]] bool is_view(const Operands& in, const Tensor& input, const Tensor& output);

/// Whether an operator that `is_view` stays one where a size is only a bound.
[[nodiscard]] bool is_view_at_any_size(const Operator& op);

}  // namespace memplan::tflite
