#include "cuda/driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "memplan/basics.hpp"
#include "model/messages.hpp"

namespace memplan::cuda {
namespace {

/// It is never closed: the driver starts threads of its own.
void* open_library() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) return library;
  throw Error(fmt::format("no NVIDIA driver was found ({}); install one to use a GPU", dlerror()),
              ErrorKind::device);
}

std::string explain_no_device() {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible == nullptr) return "the NVIDIA driver sees no GPU; check with nvidia-smi";
  return fmt::format("the NVIDIA driver sees no GPU; check CUDA_VISIBLE_DEVICES, which is {}",
                     quote(visible));
}

std::string explain(Result result) {
  switch (result) {
    case out_of_memory:
      return "the GPU is out of memory; stop other programs that use it";
    case stub_library:
      return "libcuda.so.1 is the Toolkit's stub, not a driver; take it off the library path";
    case device_unavailable:
      return "the GPU is reserved for another process; wait for it, or choose another GPU";
    case no_device:
      return explain_no_device();
    case no_binary_for_gpu:
      return "the GPU is too old for the built kernels; build with a Toolkit that supports it";
    case invalid_image:
    case unsupported_ptx_version:
      return "the driver cannot read the built kernels; update it, or build with an older Toolkit";
    case system_driver_mismatch:
      return "libcuda.so.1 and the kernel's NVIDIA module differ; reboot, or reinstall the driver";
    default:
      return "the NVIDIA driver reported a fault; check the GPU with nvidia-smi";
  }
}

std::string name_of(Result result) {
  const char* name = nullptr;
  if (driver().get_error_name.attempt(result, &name) == success && name != nullptr) return name;
  return fmt::format("error {}", result);
}

}  // namespace

void fail(const char* symbol, Result result) {
  throw Error(fmt::format("{} ({} gave {})", explain(result), symbol, name_of(result)),
              ErrorKind::device);
}

void* find_symbol(void* library, const char* symbol) {
  void* const address = dlsym(library, symbol);
  if (address != nullptr) return address;
  throw Error(fmt::format("the NVIDIA driver is too old: it lacks {}; update it", symbol),
              ErrorKind::device);
}

const Driver& driver() {
  static const Driver loaded{.library = open_library()};
  return loaded;
}

int count_gpus() {
  driver().init(0);
  int count = 0;
  driver().device_get_count(&count);
  if (count == 0) throw Error(explain_no_device(), ErrorKind::device);
  return count;
}

}  // namespace memplan::cuda
