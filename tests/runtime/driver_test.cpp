// What only the test driver can show about arenas. It needs no kernels.

#include <optional>
#include <thread>

#include "cuda/context.hpp"
#include "driver_support.hpp"
#include "exercise/exercise.hpp"

namespace memplan::testing {

Device device_under_test() { return Device::cuda(0); }

namespace {

Arena small_arena(Device device = Device::cuda(0)) { return {Plan(chain(100)), device}; }

TEST_CASE_FIXTURE(FreshDriver, "the host never calls the driver") {
  Arena arena = small_arena(choose_device("host").device);
  exercise(Plan(chain(100)), arena);
  CHECK(test_driver::calls().empty());
}

TEST_CASE_FIXTURE(FreshDriver, "an arena is one allocation, on the GPU that was named") {
  test_driver::configure({.gpus = 2});
  {
    const Arena arena = small_arena(Device::cuda(1));
    CHECK(test_driver::bytes_allocated(0) == 0);
    CHECK(test_driver::bytes_allocated(1) == 300);
  }
  CHECK(times_called("cuMemAlloc_v2") == 1);
  CHECK(times_called("cuMemFree_v2") == 1);
}

TEST_CASE_FIXTURE(FreshDriver, "the caller's context stays current") {
  test_driver::configure({.gpus = 2, .capacity = 500});
  const cuda::PrimaryContext callers(1);
  cuda::driver().context_push(callers.handle());
  {
    const Arena arena = small_arena();
    check_fails([] { return small_arena(); }, ErrorKind::device, {"cannot allocate"});
  }
  cuda::Context current = nullptr;
  cuda::driver().context_pop(&current);
  CHECK(current == callers.handle());
}

TEST_CASE_FIXTURE(FreshDriver, "another thread may destroy an arena") {
  std::optional<Arena> arena = small_arena();
  std::thread([&] { arena.reset(); }).join();
  CHECK(times_called("cuMemFree_v2") == 1);
}

TEST_CASE_FIXTURE(FreshDriver, "a full GPU says how much is free") {
  test_driver::configure({.capacity = 500});
  const Arena arena = small_arena();
  check_fails([] { return small_arena(); }, ErrorKind::device,
              {"300 bytes", "cuda:0", "200 B of its 500 B is free"});
}

TEST_CASE_FIXTURE(FreshDriver, "a GPU that does not exist is a device error") {
  check_fails([] { return small_arena(Device::cuda(1)); }, ErrorKind::device, {"cuda:1", "1 GPU"});
  check_fails([] { return small_arena(Device::cuda(-1)); }, ErrorKind::device, {"cuda:-1"});
  check_fails([] { return choose_device("cuda:7"); }, ErrorKind::device, {"cuda:7", "1 GPU"});
}

TEST_CASE_FIXTURE(FreshDriver, "without a GPU, auto takes the host and says why") {
  test_driver::configure({.gpus = 0});
  const DeviceChoice choice = choose_device("auto");
  CHECK(choice.device == Device::host());
  check_mentions(choice.reason, {"sees no GPU", "CUDA_ERROR_NO_DEVICE"});
  check_fails([] { return choose_device("cuda"); }, ErrorKind::device, {"cuda:0", "sees no GPU"});
}

TEST_CASE_FIXTURE(FreshDriver, "the Toolkit's stub is recognised") {
  test_driver::configure({.failing_call = 1, .failure = cuda::stub_library});
  check_mentions(choose_device("auto").reason, {"stub", "error 34"});
}

TEST_CASE_FIXTURE(FreshDriver, "any call may fail while an arena is made and destroyed") {
  fail_each_call([] { return small_arena().size(); });
}

}  // namespace
}  // namespace memplan::testing
