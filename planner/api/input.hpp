#pragma once

#include <filesystem>
#include <variant>

#include "formats/lifetime_csv.hpp"
#include "memplan/planner.hpp"

namespace memplan {

/// Whatever a file turns out to hold.
using Input = std::variant<Graph, LifetimeCsv, Plan>;

/// Tells the format by the extension, and a JSON file's by its keys. `planned_dims` are those of
/// a plan that is being verified: they take the place of the file's defaults.
[[nodiscard]] Input load_input(const std::filesystem::path& path, const LoadOptions& options,
                               const Dims& planned_dims = {});

}  // namespace memplan
