#pragma once

#include <cstdint>
#include <string_view>

#include "base/document.hpp"
#include "memplan/plan.hpp"

namespace memplan {

inline constexpr std::string_view plan_format_name = "memplan";
inline constexpr std::uint64_t plan_format_version = 2;

/// `load_plan` for a file that is already parsed.
[[nodiscard]] Plan read_plan(const Document& document);

}  // namespace memplan
