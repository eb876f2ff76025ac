#pragma once

#include "shapes/call.hpp"

namespace memplan::shapes {

/// Whether a standard operator's first output, which is set, certainly has the very bytes of its
/// first input.
[[nodiscard]] bool is_view(const Call& call);

}  // namespace memplan::shapes
