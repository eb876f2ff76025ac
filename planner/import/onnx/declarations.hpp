#pragma once

#include <optional>
#include <string>

#include "import/onnx/model.hpp"
#include "memplan/basics.hpp"

namespace memplan::onnx {

/// Whether it is neither a number nor a name. Exporters write "None" and the like on every open
/// extent, so two of those need not be equal.
[[nodiscard]] bool is_unnamed(const Extent& extent);

/// The shape at these dimensions, if every extent has a value.
[[nodiscard]] std::optional<shapes::Shape> declared_shape(const Declaration& declaration,
                                                          const SymDims& dims);

/// Whether it gives any extent a value at these dimensions, or says that there is none.
[[nodiscard]] bool states_an_extent(const Declaration& declaration, const SymDims& dims);

/// Whether it states a type, a rank or an extent that the value does not have.
[[nodiscard]] bool contradicts(const Declaration& declaration, const shapes::Value& value,
                               const SymDims& dims);

/// The extents for `shape_option`, as in "Nx3xNxN".
[[nodiscard]] std::string extents_text(const Declaration& declaration, const SymDims& dims);

}  // namespace memplan::onnx
