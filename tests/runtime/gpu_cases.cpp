// What every GPU promises, the test driver's or a real one, beyond what the host does.

#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <string_view>

#include "cuda/streams.hpp"
#include "memplan/arena.hpp"
#include "memplan/gpus.hpp"
#include "support.hpp"

namespace memplan::testing {
namespace {

constexpr Bytes block_bytes = Bytes{8} << 20U;

struct TwoStreams {
  /// Enough work that a real GPU is still busy when the host goes on.
  void keep_filling(const void* memory) const {
    for (int round = 0; round < 20; ++round) fill(memory, 1, first);
  }

  static void fill(const void* memory, unsigned char value, const cuda::OwnedStream& stream) {
    cuda::driver().memory_set_async(std::bit_cast<cuda::Address>(memory), value, block_bytes,
                                    stream.handle());
  }

  /// Fills the memory on the second stream, and checks that the first wrote nothing after that.
  void check_second_comes_last(const void* memory) const {
    fill(memory, 2, second);
    second.synchronize();
    first.synchronize();
    unsigned char value = 0;
    cuda::driver().copy_to_host(&value, std::bit_cast<cuda::Address>(memory), 1);
    CHECK(value == 2);
  }

  Device device = device_under_test();
  cuda::PrimaryContext context{device.cuda_index().value_or(0)};
  cuda::ContextScope scope{context};
  cuda::OwnedStream first{context};
  cuda::OwnedStream second{context};
  Pool pool{device, {.reserve_percent = 0}};
};

TEST_CASE_FIXTURE(TwoStreams, "a block's next stream waits for its last") {
  Block block = pool.allocate({.bytes = block_bytes}, first.handle());
  const void* const memory = block.data();
  keep_filling(memory);
  SUBCASE("through the cache") {
    block = {};
    block = pool.allocate({.bytes = block_bytes}, second.handle());
  }
  SUBCASE("when it is moved") { block.set_stream(second.handle()); }
  REQUIRE(block.data() == memory);
  check_second_comes_last(memory);
}

TEST_CASE_FIXTURE(TwoStreams, "an arena without a stream is ready for any") {
  Pool::shared(device).configure({});
  keep_filling(Pool::shared(device).allocate({.bytes = block_bytes}, first.handle()).data());
  const std::uint64_t hits = Pool::shared(device).statistics().hits;
  const Arena arena(Plan(plan_data({{.name = "all", .bytes = block_bytes}})), device);
  CHECK(Pool::shared(device).statistics().hits == hits + 1);
  check_second_comes_last(arena.data());
}

TEST_CASE_FIXTURE(TwoStreams, "an arena without a stream may be destroyed while it is busy") {
  const Plan plan(plan_data({{.name = "all", .bytes = block_bytes}}));
  const void* memory = nullptr;
  {
    const Arena busy(plan, device);
    memory = busy.data();
    keep_filling(memory);
  }
  const Arena next(plan, device);
  REQUIRE(next.data() == memory);
  check_second_comes_last(memory);
}

TEST_CASE_FIXTURE(TwoStreams, "the per-thread stream is refused") {
  auto* const per_thread = std::bit_cast<Stream>(cuda::per_thread_stream);
  check_fails([&] { return pool.allocate({.bytes = 1}, per_thread); }, ErrorKind::bad_input,
              {"cudaStreamPerThread"});
  Block block = pool.allocate({.bytes = 1}, first.handle());
  check_fails([&] { block.set_stream(per_thread); }, ErrorKind::bad_input, {"cudaStreamPerThread"});
}

TEST_CASE_FIXTURE(TwoStreams, "releasing the cache waits for the work that still uses it") {
  keep_filling(pool.allocate({.bytes = block_bytes}, first.handle()).data());
  pool.release_cache();
  CHECK_NOTHROW(first.synchronize());
}

TEST_CASE("the GPUs are found once") {
  const Device device = device_under_test();
  const VisibleGpus& visible = visible_gpus();
  CHECK(&visible_gpus() == &visible);
  REQUIRE(!visible.gpus.empty());
  CHECK(visible.why_none.empty());
  CHECK(visible.gpus[0].device == device);
  CHECK(visible.gpus[0].memory_bytes > 0);
  CHECK(visible.gpus[0].compute_capability.major >= 3);
}

bool child_is_refused(const Plan& plan) {
  const auto names_fork = [](std::string_view text) {
    return text.find("forked after CUDA started") != std::string_view::npos;
  };
  try {
    const Arena arena(plan, Device::cuda(0));
    return false;
  } catch (const Error& error) {
    return names_fork(error.what()) && names_fork(visible_gpus().why_none) &&
           Arena(plan, Device::host()).data() != nullptr;
  }
}

TEST_CASE("a child forked after CUDA started is refused by name, and can use the host") {
  const Plan plan(chain(100));
  Block inherited = Pool::shared(device_under_test()).allocate({.bytes = 300}, nullptr);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    inherited = {};
    std::_Exit(child_is_refused(plan) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(Arena(plan, device_under_test()).data() != nullptr);
}

}  // namespace
}  // namespace memplan::testing
