#pragma once

#include "import/shapes/call.hpp"

namespace memplan::shapes {

/// Whether a `Dropout` is certainly not training.
[[nodiscard]] bool is_idle_dropout(const Call& call);

/// Whether a standard operator's first output, which is set, certainly has the very bytes of its
/// first input.
[[nodiscard]] bool is_view(const Call& call);

}  // namespace memplan::shapes
