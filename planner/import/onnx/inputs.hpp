#pragma once

#include <span>
#include <vector>

#include "import/onnx/context.hpp"

namespace memplan::onnx {

/// Older files list their weights among the inputs too.
[[nodiscard]] std::vector<const Declaration*> real_inputs(const Graph& graph);

/// The value of each dimension, from the binding's dimensions and shapes. Throws one `Error` for
/// all that the inputs still lack.
[[nodiscard]] SymDims bind_dims(const Graph& graph, std::span<const Declaration* const> inputs,
                                const Context& context, Binding& binding);

/// Needs the context's `dims`.
[[nodiscard]] shapes::Value input_value(const Declaration& input, Context& context);

}  // namespace memplan::onnx
