#pragma once

#include <optional>

#include "import/shapes/access_pattern.hpp"
#include "memplan/basics.hpp"

namespace memplan {

/// How far below its input an output must start, if its kernel finishes one unit after another.
/// That is the greatest, over the units, of a unit's end less the start of the first that it needs.
///
/// Nothing if the two could not overlap even then, if the input does not suit the pattern, or if a
/// size varies.
[[nodiscard]] std::optional<Bytes> lead_over(const shapes::Value& input,
                                             const shapes::Value& output,
                                             const shapes::AccessPattern& pattern, OverlapUnit unit,
                                             bool has_channels_last);

}  // namespace memplan
