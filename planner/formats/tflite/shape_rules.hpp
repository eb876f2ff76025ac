#pragma once

#include <optional>

#include "formats/tflite/operands.hpp"

namespace memplan::tflite {

/// The shape of an operator's outputs as far as its inputs tell it, with `open_extent` for the
/// rest. Throws `Error` if the inputs do not suit the operator.
///
/// The file records every shape that does not depend on the input's, so these rules are needed only
/// for the operators that commonly carry an open extent along.
[[nodiscard]] std::optional<shapes::Shape> derive_shape(const Operands& in);

}  // namespace memplan::tflite
