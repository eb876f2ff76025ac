#include "cuda/results.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cuda/visibility.hpp"

namespace memplan::cuda {

bool is_sticky(Result result) noexcept {
  // Those of which cuda.h says that the process must be relaunched, or the context destroyed.
  constexpr std::array faults = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  return std::ranges::find(faults, result) != faults.end();
}

bool rejects_kernels(Result result) noexcept {
  constexpr std::array rejections = {
      invalid_image,           no_binary_for_gpu,        invalid_ptx,   jit_compiler_not_found,
      unsupported_ptx_version, jit_compilation_disabled, invalid_source};
  return std::ranges::find(rejections, result) != rejections.end();
}

std::string explain(Result result) {
  if (is_sticky(result)) {
    return "earlier work on the GPU failed, and CUDA cannot go on in this process; start it again, "
           "under compute-sanitizer to find a kernel that is at fault";
  }
  switch (result) {
    case out_of_memory:
      return "the GPU is out of memory; stop other programs that use it";
    case not_initialized:
      // Also what the driver says in a child whose parent started CUDA without memplan.
      return "this process was forked after CUDA started, so it cannot use a GPU; fork before the "
             "first use of one, or start workers with exec (Python's 'spawn')";
    case stub_library:
      return "libcuda.so.1 is the Toolkit's stub, not a driver; take it off the library path";
    case device_unavailable:
      return "the GPU is reserved for another process; wait for it, or choose another GPU";
    case no_device:
    case invalid_device:
      return explain_no_gpu(std::getenv("CUDA_VISIBLE_DEVICES"));
    case invalid_image:
    case invalid_source:
      return "the driver rejects the kernels' code as invalid; update it";
    case no_binary_for_gpu:
      return "the kernels have no code that the driver can use on this GPU; update it";
    case invalid_ptx:
      return "the driver failed to compile the kernels' PTX for this GPU; update it";
    case unsupported_ptx_version:
      return "the kernels' PTX is newer than the driver can compile; update it";
    case jit_compiler_not_found:
      return "the driver lacks its PTX compiler, libnvidia-ptxjitcompiler.so.1; install that "
             "library from the same release, in the container too if there is one";
    case jit_compilation_disabled:
      return "the driver may not compile the kernels' PTX; unset CUDA_DISABLE_PTX_JIT";
    case context_is_destroyed:
      return "the GPU was reset while memplan held memory on it; before cudaDeviceReset, destroy "
             "every block and arena and call release_cache";
    case system_not_ready:
      return "the system is not ready for CUDA, as when a daemon of the driver is not running; on "
             "a machine with NVSwitches, start nvidia-fabricmanager in the driver's own version";
    case compatibility_not_supported:
      return "this GPU cannot use the cuda-compat libcuda.so.1; take that off the library path";
    case system_driver_mismatch:
      return "libcuda.so.1 and the kernel's NVIDIA module differ; reboot, or reinstall the driver";
    default:
      return "the NVIDIA driver reported a fault; check the GPU with nvidia-smi";
  }
}

}  // namespace memplan::cuda
