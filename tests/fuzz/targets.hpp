#pragma once

#include <filesystem>
#include <string_view>

namespace memplan::testing {

/// One reader, and all that the program would go on to do with what it reads.
struct FuzzTarget {
  std::string_view name;
  /// Its extension picks the reader.
  std::string_view file_name;
  /// False if the file is refused, as most are. Whatever it throws is a fault in memplan.
  /// It may write other files into the same folder.
  bool (*accepts)(const std::filesystem::path& file);
};

/// Throws `Error` for an unknown name.
[[nodiscard]] const FuzzTarget& fuzz_target(std::string_view name);

}  // namespace memplan::testing
