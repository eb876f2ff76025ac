#pragma once

#include <filesystem>
#include <string>

#include "memplan/plan.hpp"

namespace memplan {

/// In lower case, with its dot. Nothing is written gzipped, so ".gz" is an extension like any
/// other.
[[nodiscard]] std::string output_extension(const std::filesystem::path& path);

/// Writes the plan as the extension says: .json, .h, .html or .svg. Throws `Error` for another.
void save_as_named(const Plan& plan, const std::filesystem::path& path);

}  // namespace memplan
