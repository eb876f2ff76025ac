#pragma once

// How a test steers and inspects the test driver, a libcuda.so.1 whose GPUs are host memory.
// A program that only loads the driver steers it through the environment variables named below.
// The driver aborts with a message on any misuse that a real one might let pass. Any thread may
// call the driver, but the functions below need it to be idle.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace test_driver {

struct Settings {
  /// MEMPLAN_TEST_DRIVER_GPUS.
  int gpus = 1;
  /// How many of them, from the first, are too old for the kernels. MEMPLAN_TEST_DRIVER_OLD_GPUS.
  int old_gpus = 0;
  /// The newest CUDA that it supports. Below 12.0 it cannot read the kernels.
  /// MEMPLAN_TEST_DRIVER_VERSION.
  int version = 13000;
  /// Bytes on each. MEMPLAN_TEST_DRIVER_CAPACITY.
  std::uint64_t capacity = std::uint64_t{8} << 30;
  /// Which call fails, counted from 1; 0 for none. MEMPLAN_TEST_DRIVER_FAIL_CALL.
  std::size_t failing_call = 0;
  /// What it returns.
  int failure = 999;
  /// Flips the first byte that each fill writes, as faulty memory would.
  bool faulty_memory = false;
};

/// Empties the log, so that calls count from 1 again.
void configure(const Settings& settings);

/// The symbols called so far. They are also written to the file that MEMPLAN_TEST_DRIVER_LOG names.
[[nodiscard]] const std::vector<std::string_view>& calls();

/// Allocations, modules, streams, events, references to contexts and this thread's pushed contexts.
[[nodiscard]] std::size_t resources_held();

[[nodiscard]] std::uint64_t bytes_allocated(int gpu);

}  // namespace test_driver
