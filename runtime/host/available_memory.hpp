#pragma once

#include <filesystem>

#include "memplan/basics.hpp"

namespace memplan {

/// What this process can still take without swapping or being killed: the least that the machine
/// and each of its control groups allow. `max_bytes` if none of them says.
/// `root` is the folder that holds `proc` and `sys`.
[[nodiscard]] Bytes available_host_memory(const std::filesystem::path& root = "/");

/// The machine's memory, or the lowest limit of the process's control groups.
[[nodiscard]] Bytes total_host_memory(const std::filesystem::path& root = "/");

}  // namespace memplan
