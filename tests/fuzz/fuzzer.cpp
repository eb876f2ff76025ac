// libFuzzer's entry point. `tools/scripts/fuzz` builds and runs it.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "fuzz/targets.hpp"

/// MEMPLAN_FUZZ_TARGET names the target. Each input passes through a file in TMPDIR, which should
/// be a folder in memory that no other fuzzer uses.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("MEMPLAN_FUZZ_TARGET");
  static const auto& target = memplan::testing::fuzz_target(name == nullptr ? "" : name);
  static const auto file = std::filesystem::temp_directory_path() / target.file_name;
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  target.accepts(file);
  return 0;
}
