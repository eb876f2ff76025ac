#pragma once

#include <filesystem>

#include "formats/tflite/table.hpp"
#include "memplan/planner.hpp"
#include "model/graph_data.hpp"
#include "text/mapped_file.hpp"

namespace memplan {
namespace tflite {

/// Throws `Error` unless the file says that it is a TFLite model.
[[nodiscard]] MappedFile open_model(const std::filesystem::path& path);

/// Throws it as an `Error`, with the file's name and the remedy.
[[noreturn]] void fail_damaged(std::string_view source, const Damage& damage);

}  // namespace tflite

/// Reads a TFLite model's first subgraph, with those that it calls as bodies.
[[nodiscard]] detail::GraphData read_tflite(const std::filesystem::path& path,
                                            const LoadOptions& options);

}  // namespace memplan
