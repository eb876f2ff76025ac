#pragma once

#include <filesystem>
#include <string_view>

#include "formats/onnx/model.hpp"

namespace memplan::onnx {

/// Parses the bytes of the file at `path`, which must outlive the result. Throws `Error` if they
/// are cut short or corrupt.
[[nodiscard]] Model parse_model(std::string_view bytes, const std::filesystem::path& path);

}  // namespace memplan::onnx
