#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace memplan {

/// A binary file's bytes. They are mapped, so what a reader steps over costs no memory; a gzipped
/// file is unpacked instead.
class MappedFile {
 public:
  /// Throws `Error` if it cannot be read, is empty, or is a Git LFS pointer.
  explicit MappedFile(const std::filesystem::path& path);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
};

}  // namespace memplan
