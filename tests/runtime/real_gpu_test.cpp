#include "cuda/driver.hpp"
#include "support.hpp"

namespace memplan::testing {

Device device_under_test() {
  try {
    static_cast<void>(cuda::count_gpus());
  } catch (const Error& error) {
    skip_program(error.what());
  }
  return Device::cuda(0);
}

}  // namespace memplan::testing
