// A build without the CUDA Toolkit, on a machine that has a GPU.

#include "driver_support.hpp"
#include "exercise_support.hpp"

namespace memplan::testing {
namespace {

TEST_CASE_FIXTURE(FreshDriver, "without kernels, auto takes the host and says why") {
  const DeviceChoice choice = choose_device("auto");
  CHECK(choice.device == Device::host());
  check_mentions(choice.reason, {"no CUDA kernels", "Toolkit"});
}

TEST_CASE_FIXTURE(FreshDriver, "without kernels, running on a GPU is a device error") {
  check_fails([] { return choose_device("cuda:0"); }, ErrorKind::device, {"no CUDA kernels"});
  check_fails([] { return run(chain(100)); }, ErrorKind::device, {"no CUDA kernels"});
}

}  // namespace
}  // namespace memplan::testing
