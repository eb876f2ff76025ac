#pragma once

#include <filesystem>

#include "memplan/planner.hpp"
#include "model/graph_data.hpp"

namespace memplan {

/// Reads a TFLite model's first subgraph, with those that it calls as bodies.
[[nodiscard]] detail::GraphData read_tflite(const std::filesystem::path& path,
                                            const LoadOptions& options);

}  // namespace memplan
