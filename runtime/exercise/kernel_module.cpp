#include "exercise/kernel_module.hpp"

#include <fmt/core.h>

#include <string>

#include "cuda/discovery.hpp"
#include "memplan/basics.hpp"

#if MEMPLAN_HAS_KERNELS
// The fatbin of kernels.cu, which the build turns into an array.
extern "C" unsigned long long memplan_kernel_image[];
#endif

namespace memplan {
namespace {

const void* kernel_image() {
#if MEMPLAN_HAS_KERNELS
  return memplan_kernel_image;
#else
  throw Error("this build has no CUDA kernels; install the CUDA Toolkit and build again",
              ErrorKind::device);
#endif
}

std::string explain_unusable_kernels(int index) {
  const auto [major, minor] = cuda::describe_gpu(index).compute_capability;
  const int architecture = 10 * major + minor;
  if (architecture < MEMPLAN_OLDEST_ARCHITECTURE) {
    return fmt::format(
        "the GPU is too old for the built kernels: it has compute capability {}.{}, and they need "
        "{}.{}; build with -Dgpu_architectures={} and a Toolkit that supports it",
        major, minor, MEMPLAN_OLDEST_ARCHITECTURE / 10, MEMPLAN_OLDEST_ARCHITECTURE % 10,
        architecture);
  }
  return fmt::format(
      "the driver cannot read the built kernels: it supports CUDA {}, and they were built with {}; "
      "update it, or build with an older Toolkit and -Dgpu_architectures={}",
      cuda::version_text(cuda::driver_version()), MEMPLAN_TOOLKIT_VERSION, architecture);
}

/// Only the driver knows for sure whether the kernels suit a card, so this explains its verdict.
void check_loaded(const char* symbol, cuda::Result result, int index) {
  if (result == cuda::no_binary_for_gpu || result == cuda::invalid_image ||
      result == cuda::unsupported_ptx_version) {
    throw Error(explain_unusable_kernels(index), ErrorKind::device);
  }
  if (result != cuda::success) cuda::fail(symbol, result);
}

}  // namespace

KernelModule::KernelModule(const cuda::PrimaryContext& context) : context_(context) {
  const cuda::Result result = driver_.module_load.attempt(&module_, kernel_image());
  check_loaded(driver_.module_load.symbol(), result, context_.index());
}

KernelModule::~KernelModule() { context_.release(driver_.module_unload, module_); }

cuda::Function KernelModule::fill_kernel() const { return kernel("memplan_fill"); }
cuda::Function KernelModule::check_kernel() const { return kernel("memplan_check"); }

cuda::Address KernelModule::damage_address() const {
  cuda::Address address = 0;
  std::size_t bytes = 0;
  driver_.module_get_global(&address, &bytes, module_, "memplan_damage");
  return address;
}

cuda::Function KernelModule::kernel(const char* name) const {
  cuda::Function function = nullptr;
  const cuda::Result result = driver_.module_get_function.attempt(&function, module_, name);
  check_loaded(driver_.module_get_function.symbol(), result, context_.index());
  return function;
}

}  // namespace memplan
