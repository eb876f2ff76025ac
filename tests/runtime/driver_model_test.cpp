// The test driver is as strict as NVIDIA's documents say that a real one may be.

#include "driver_support.hpp"
#include "gpu_support.hpp"

namespace memplan::testing {
namespace {

struct Model : FreshDriver, TwoStreams {
  void count_on(Stream stream) {
    calls.launch_host_function(stream, [](void* number) { ++*static_cast<int*>(number); }, &count);
  }

  const cuda::Driver& driver = cuda::driver();
  TestCalls calls;
  int count = 0;
};

TEST_CASE_FIXTURE(Model, "the default stream's work runs only when something waits for it") {
  count_on(nullptr);
  first.synchronize();
  CHECK(count == 0);
  driver.stream_synchronize(nullptr);
  CHECK(count == 1);
}

TEST_CASE_FIXTURE(Model, "the default stream and a blocking one wait for each other") {
  Stream blocking = nullptr;
  driver.stream_create(&blocking, /*flags*/ 0);
  count_on(nullptr);
  driver.stream_synchronize(blocking);
  CHECK(count == 1);
  count_on(blocking);
  count_on(first.handle());
  driver.stream_synchronize(nullptr);
  CHECK(count == 2);
  driver.stream_destroy(blocking);
  first.synchronize();
}

TEST_CASE_FIXTURE(Model, "destroying a stream neither runs its work nor drops it") {
  count_on(cuda::OwnedStream(context).handle());
  CHECK(count == 0);
  calls.context_synchronize();
  CHECK(count == 1);
}

TEST_CASE_FIXTURE(Model, "captured work does not run") {
  calls.begin_capture(first.handle(), capture_mode_global);
  count_on(first.handle());
  CHECK(end_capture(first.handle()) == cuda::success);
  first.synchronize();
  CHECK(count == 0);
}

}  // namespace
}  // namespace memplan::testing
