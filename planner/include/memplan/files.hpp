#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "memplan/basics.hpp"

namespace memplan {

/// A file to read, plain or gzipped, on disk or in memory.
struct InputFile {
  template <std::convertible_to<std::filesystem::path> Path>
  InputFile(const Path& on_disk) : path(on_disk) {}

  /// The name's extension tells the format, and messages use the name.
  [[nodiscard]] static InputFile in_memory(const std::filesystem::path& name, std::string bytes) {
    InputFile file(name);
    file.contents = std::make_shared<const std::string>(std::move(bytes));
    return file;
  }

  std::filesystem::path path;
  /// Null for a file on disk.
  std::shared_ptr<const std::string> contents;
};

/// What a file's extension says, in any letter case. The list may grow.
enum class FileFormat : std::uint8_t {
  unknown,
  json,  ///< A plan, a graph, an MXNet symbol or a profiler trace. Its keys tell which.
  yaml,
  csv,
  tsv,
  onnx,
  tflite,
  c_header,
  html,
  svg,
  gzip,
  pickle,
  torch_export,
  executorch,
};

/// The format of a file to read. A final ".gz" is ignored.
[[nodiscard]] MEMPLAN_API FileFormat input_format(const std::filesystem::path& path);
/// Nothing is written gzipped, so here ".gz" is a format like any other.
[[nodiscard]] MEMPLAN_API FileFormat output_format(const std::filesystem::path& path);

/// Writes a file whole or not at all.
MEMPLAN_API void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws the `Error` that `write_file` would throw for this path. Call it before long work.
MEMPLAN_API void check_writable(const std::filesystem::path& path);

}  // namespace memplan
