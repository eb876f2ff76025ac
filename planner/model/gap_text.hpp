#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/problem.hpp"

// One buffer's gaps as tables and plans spell them: "5-8" takes no bytes from time 5 to 8, and
// "5-8@0:64" only the first 64. Spaces separate them.
namespace memplan {

[[nodiscard]] std::string gaps_text(std::span<const Gap> gaps);

/// Throws an `Error` with no place for any other text.
[[nodiscard]] std::vector<Gap> parse_gaps(std::string_view text, std::uint32_t buffer);

}  // namespace memplan
