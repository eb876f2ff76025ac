// What the other cases assume of a driver. A real GPU shows whether the test driver has it right.

#include <future>

#include "cuda/capture.hpp"
#include "gpu_support.hpp"
#include "test_driver/results.hpp"

namespace memplan::testing {
namespace {

struct DriverRules : TwoStreams {
  [[nodiscard]] cuda::Result try_to_allocate() const {
    const cuda::ContextScope on_this_thread(context);
    cuda::Address address = 0;
    const cuda::Result result = driver.memory_allocate.attempt(&address, 1);
    if (result == cuda::success) driver.memory_free(address);
    return result;
  }

  const cuda::Driver& driver = cuda::driver();
  TestCalls calls;
};

TEST_CASE_FIXTURE(DriverRules, "a held stream delays only what waits for it") {
  CHECK(Hold(first.handle()).delays([&] { first.synchronize(); }));
  CHECK(!Hold(first.handle()).delays([&] { second.synchronize(); }));
}

TEST_CASE_FIXTURE(DriverRules, "the modes say which captures an allocation breaks") {
  const auto breaks = [&](cuda::CaptureMode mode, std::launch thread) {
    calls.begin_capture(first.handle(), mode);
    const cuda::Result result = std::async(thread, [&] { return try_to_allocate(); }).get();
    const bool is_broken = end_capture(first.handle()) == test_driver::capture_invalidated;
    CHECK(result == (is_broken ? test_driver::capture_unsupported : cuda::success));
    return is_broken;
  };
  CHECK(breaks(capture_mode_global, std::launch::deferred));
  CHECK(breaks(capture_mode_global, std::launch::async));
  CHECK(breaks(capture_mode_thread_local, std::launch::deferred));
  CHECK(!breaks(capture_mode_thread_local, std::launch::async));
  CHECK(!breaks(cuda::capture_mode_relaxed, std::launch::deferred));
  const cuda::RelaxedCaptureMode relaxed;
  CHECK(!breaks(capture_mode_global, std::launch::deferred));
}

TEST_CASE_FIXTURE(DriverRules, "some waits break a capture in every mode") {
  const cuda::RelaxedCaptureMode relaxed;
  const cuda::OwnedEvent outside(context);
  outside.record(second.handle());
  calls.begin_capture(first.handle(), cuda::capture_mode_relaxed);
  SUBCASE("for the context") { CHECK_THROWS_AS(calls.context_synchronize(), Error); }
  SUBCASE("for the stream") { CHECK_THROWS_AS(first.synchronize(), Error); }
  SUBCASE("for an event outside") { CHECK_THROWS_AS(outside.hold_back(first.handle()), Error); }
  CHECK(end_capture(first.handle()) == test_driver::capture_invalidated);
}

}  // namespace
}  // namespace memplan::testing
