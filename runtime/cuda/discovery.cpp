#include "cuda/discovery.hpp"

#include <array>

#include "cuda/driver.hpp"

namespace memplan {
namespace {

void add_gpu(int index, VisibleGpus& visible) {
  try {
    visible.gpus.push_back(cuda::describe_gpu(index));
  } catch (const Error& error) {
    visible.failed.push_back({Device::cuda(index), error.what()});
  }
}

}  // namespace

Gpu cuda::describe_gpu(int index) {
  DeviceHandle device = 0;
  driver().device_get(&device, index);
  std::array<char, 256> name{};
  driver().device_get_name(name.data(), static_cast<int>(name.size() - 1), device);
  std::size_t memory = 0;
  driver().device_total_memory(&memory, device);
  ComputeCapability capability;
  driver().device_get_attribute(&capability.major, capability_major, device);
  driver().device_get_attribute(&capability.minor, capability_minor, device);
  return {Device::cuda(index), name.data(), memory, capability};
}

VisibleGpus cuda::discover_gpus() {
  try {
    VisibleGpus visible;
    const int count = count_gpus();
    for (int index = 0; index < count; ++index) add_gpu(index, visible);
    if (visible.gpus.empty()) visible.why_none = visible.failed.front().why;
    return visible;
  } catch (const Error& error) {
    return {.why_none = error.what()};
  }
}

const VisibleGpus& visible_gpus() noexcept {
  if (cuda::is_forked_child()) {
    static const VisibleGpus in_child = cuda::discover_gpus();
    return in_child;
  }
  static const VisibleGpus in_parent = cuda::discover_gpus();
  return in_parent;
}

}  // namespace memplan
