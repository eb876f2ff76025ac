#pragma once

#include <filesystem>
#include <span>
#include <variant>
#include <vector>

#include "api/input.hpp"

namespace memplan {

/// What the files of one command hold: graphs that share an arena, one table, or one plan.
using Inputs = std::variant<std::vector<Graph>, LifetimeCsv, Plan>;

/// Loads each file at each of the `buckets`, which replace `options.dims`. An option is an error
/// only if no file uses it. `planned` holds the dimensions of each graph of a plan that is being
/// verified.
[[nodiscard]] Inputs load_inputs(std::span<const std::filesystem::path> paths,
                                 const LoadOptions& options, std::span<const Dims> buckets,
                                 std::span<const Dims> planned = {});

}  // namespace memplan
