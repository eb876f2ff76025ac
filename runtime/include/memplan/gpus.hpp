#pragma once

#include <string>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/device.hpp"

namespace memplan {

struct ComputeCapability {
  int major = 0;
  int minor = 0;
};

struct Gpu {
  Device device = Device::cuda(0);
  /// The product's name, such as "NVIDIA H100".
  std::string name;
  Bytes memory_bytes = 0;
  ComputeCapability compute_capability;
};

/// A GPU that the driver counts but cannot describe.
struct FailedGpu {
  Device device = Device::cuda(0);
  std::string why;
};

struct VisibleGpus {
  /// In the driver's order, after `CUDA_VISIBLE_DEVICES`.
  std::vector<Gpu> gpus;
  /// These are not in `gpus`.
  std::vector<FailedGpu> failed;
  /// Why there is none, and what to do about it. Empty if there is one.
  std::string why_none;
};

/// Starts the driver and asks it on the first call, from any thread; later calls give the same
/// answer. It takes no GPU memory. A child that was forked after CUDA started sees no GPU.
[[nodiscard]] MEMPLAN_API const VisibleGpus& visible_gpus() noexcept;

}  // namespace memplan
