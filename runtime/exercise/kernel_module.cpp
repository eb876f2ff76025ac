#include "exercise/kernel_module.hpp"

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

}  // namespace

KernelModule::KernelModule(const cuda::PrimaryContext& context) : context_(context) {
  driver_.module_load(&module_, kernel_image());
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
  driver_.module_get_function(&function, module_, name);
  return function;
}

}  // namespace memplan
