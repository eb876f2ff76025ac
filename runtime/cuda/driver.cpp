#include "cuda/driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <string>

#include "cuda/visibility.hpp"
#include "memplan/basics.hpp"

namespace memplan::cuda {
namespace {

std::atomic<bool> is_loaded = false;
std::atomic<bool> forked = false;
/// 0 until it is known.
std::atomic<int> gpu_count = 0;

constexpr const char* forked_child_reason =
    "this process was forked after CUDA started, so it cannot use a GPU; fork before the first "
    "use of one, or start workers with exec (Python's 'spawn')";

/// It is never closed: the driver starts threads of its own.
void* open_library() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Error(fmt::format("no NVIDIA driver was found ({}); install one to use a GPU", dlerror()),
                ErrorKind::device);
  }
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  is_loaded = true;
  return library;
}

std::string explain_no_device() { return explain_no_gpu(std::getenv("CUDA_VISIBLE_DEVICES")); }

std::string explain(Result result) {
  switch (result) {
    case out_of_memory:
      return "the GPU is out of memory; stop other programs that use it";
    case not_initialized:
      // What the driver says in a child whose parent started CUDA without memplan.
      return forked_child_reason;
    case stub_library:
      return "libcuda.so.1 is the Toolkit's stub, not a driver; take it off the library path";
    case device_unavailable:
      return "the GPU is reserved for another process; wait for it, or choose another GPU";
    case no_device:
    case invalid_device:
      return explain_no_device();
    case compatibility_not_supported:
      return "this GPU cannot use the cuda-compat libcuda.so.1; take that off the library path";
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

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

bool is_driver_loaded() noexcept { return is_loaded; }
bool is_forked_child() noexcept { return forked; }

void refuse_forked_child() {
  if (forked) throw Error(forked_child_reason, ErrorKind::device);
}

void fail(const char* symbol, Result result) {
  refuse_forked_child();
  throw Error(fmt::format("{} ({} gave {})", explain(result), symbol, name_of(result)),
              ErrorKind::device);
}

void* find_symbol(void* library, const char* symbol) {
  void* const address = dlsym(library, symbol);
  if (address != nullptr) return address;
  throw Error(
      fmt::format("the NVIDIA driver is too old: it lacks {}; update it to CUDA {} or later",
                  symbol, version_text(oldest_driver_version)),
      ErrorKind::device);
}

const Driver& driver() {
  static const Driver loaded{.library = open_library()};
  return loaded;
}

int driver_version() {
  int version = 0;
  driver().get_version(&version);
  return version;
}

int count_gpus() {
  refuse_forked_child();
  if (const int known = gpu_count; known > 0) return known;
  driver().init(0);
  if (const int version = driver_version(); version < oldest_driver_version) {
    throw Error(fmt::format("the NVIDIA driver is too old: it supports CUDA {}, and {} is needed; "
                            "update it",
                            version_text(version), version_text(oldest_driver_version)),
                ErrorKind::device);
  }
  int count = 0;
  driver().device_get_count(&count);
  if (count == 0) throw Error(explain_no_device(), ErrorKind::device);
  gpu_count = count;
  return count;
}

void forget_gpu_count() noexcept { gpu_count = 0; }

}  // namespace memplan::cuda
