#pragma once

#include <filesystem>

#include "memplan/basics.hpp"
#include "text/document.hpp"

namespace memplan {

inline constexpr Bytes max_yaml_bytes = Bytes{128} << 20U;

/// Reads a file that holds one YAML document.
[[nodiscard]] Document read_yaml(const std::filesystem::path& path);

}  // namespace memplan
