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
  /// The GPUs that `CUDA_VISIBLE_DEVICES` shows, in the driver's order.
  std::vector<Gpu> gpus;
  /// These are not in `gpus`.
  std::vector<FailedGpu> failed;
  /// Why `gpus` is empty, and what to do about it. Empty if there is a GPU.
  std::string why_none;
};

/// The first call starts the driver and asks it for the GPUs. Later calls give the same answer. Any
/// thread may call it. It takes no GPU memory. A child that was forked after CUDA started sees no
/// GPU.
[[nodiscard]] MEMPLAN_API const VisibleGpus& visible_gpus() noexcept;

}  // namespace memplan
