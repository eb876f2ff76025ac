#include "memplan/gpus.hpp"
#include "support.hpp"

namespace memplan::testing {

Device device_under_test() {
  if (visible_gpus().gpus.empty()) skip_program(visible_gpus().why_none);
  return Device::cuda(0);
}

}  // namespace memplan::testing
