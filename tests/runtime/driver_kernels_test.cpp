// What only the test driver can show about a build that has the kernels.

#include <map>
#include <string>

#include "driver_support.hpp"
#include "exercise/painter.hpp"
#include "exercise_support.hpp"

namespace memplan::testing {
namespace {

TEST_CASE_FIXTURE(FreshDriver, "a run allocates nothing and waits once for each graph") {
  run(chain(100));
  const auto& calls = test_driver::calls();
  const auto first_launch = std::find(calls.begin(), calls.end(), "cuLaunchKernel");
  const auto copy = std::find(calls.begin(), calls.end(), "cuMemcpyDtoH_v2");
  // Three writes and six checks, with no other call among them.
  CHECK(times_called("cuLaunchKernel") == 10);
  CHECK(copy - first_launch == 10);
  CHECK(times_called("cuMemcpyDtoH_v2") == 1);
  CHECK(times_called("cuMemAlloc_v2") == 1);
  CHECK(times_called("cuModuleUnload") == 1);
}

TEST_CASE_FIXTURE(FreshDriver, "switching graphs allocates and copies nothing") {
  run(buckets());
  const auto& calls = test_driver::calls();
  const auto first = std::find(calls.begin(), calls.end(), "cuLaunchKernel");
  const auto last = std::find(calls.rbegin(), calls.rend(), "cuMemcpyDtoH_v2").base();
  // All but the kernels are the reads of the damage record, one for each graph.
  CHECK(times_called("cuMemcpyDtoH_v2") == 3);
  CHECK(last - first == times_called("cuLaunchKernel") + 3);
  CHECK(times_called("cuMemAlloc_v2") == 1);
}

TEST_CASE_FIXTURE(FreshDriver, "each stream of the plan is a real one, and each wait an event") {
  const Plan plan(two_streams());
  Arena arena(plan, Device::cuda(0));
  test_driver::configure({});
  exercise(plan, arena);
  CHECK(times_called("cuStreamCreate") == 2);
  // The join's wait, and for each stream the start and the end.
  CHECK(times_called("cuStreamWaitEvent") == 5);
  CHECK(times_called("cuStreamSynchronize") == 0);
}

TEST_CASE_FIXTURE(FreshDriver, "checks that fail on several streams do not mix their records") {
  Arena arena(Plan(chain(100)), Device::cuda(0));
  const auto painter = make_gpu_painter(arena.data(), 0);
  painter->fill({.begin = 0, .end = 300, .key = 0});
  // The test driver runs the lower stream first, and so the later check.
  const std::vector<Step> steps = {{.stream = 1}, {.stream = 0}};
  painter->on_streams(steps, [&](std::uint32_t position) {
    const Bytes begin = position == 0 ? 200 : 100;
    painter->check({.begin = begin, .end = begin + 8, .key = ~pattern::Word{0}}, position);
  });
  const pattern::Damage damage = painter->finish().value_or(pattern::Damage{});
  CHECK(damage.check == 1);
  CHECK(damage.offset == 100);
}

TEST_CASE_FIXTURE(FreshDriver, "auto takes the first GPU that can run the kernels") {
  test_driver::configure({.gpus = 3, .old_gpus = 1});
  const DeviceChoice choice = choose_device("auto");
  CHECK(choice.device == Device::cuda(1));
  check_mentions(choice.reason, {"Test GPU 1"});
  CHECK(choose_device("cuda:2").device == Device::cuda(2));
}

TEST_CASE_FIXTURE(FreshDriver, "a GPU that is too old holds an arena but is not chosen") {
  test_driver::configure({.old_gpus = 1});
  CHECK(Arena(Plan(chain(100)), Device::cuda(0)).size() == 300);
  const DeviceChoice choice = choose_device("auto");
  CHECK(choice.device == Device::host());
  check_mentions(choice.reason, {"cuda:0", "too old"});
  check_fails([] { return choose_device("cuda:0"); }, ErrorKind::device,
              {"too old", "3.0, and they need", "-Dgpu_architectures=30"});
}

TEST_CASE_FIXTURE(FreshDriver, "the kernels need a driver of their Toolkit's major version") {
  const int major = test_driver::toolkit_version() / 1000;
  test_driver::configure({.version = 1000 * major});
  CHECK(choose_device("auto").device == Device::cuda(0));

  const int older = 1000 * (major - 1) + 80;
  // Such a driver is refused before any kernel is loaded.
  if (older < cuda::oldest_driver_version) return;
  test_driver::configure({.version = older});
  CHECK(Arena(Plan(chain(100)), Device::cuda(0)).size() == 300);
  const std::string reason = choose_device("auto").reason;
  check_mentions(reason, {"supports CUDA " + cuda::version_text(older),
                          "built with " + cuda::version_text(test_driver::toolkit_version())});
  if (major == 12) check_mentions(reason, {"driver 525"});
  if (major == 13) check_mentions(reason, {"driver 580"});
}

TEST_CASE_FIXTURE(FreshDriver, "each refusal of the kernels has its own remedy") {
  const std::map<cuda::Result, std::string_view> causes = {{218, "failed to compile"},
                                                           {221, "libnvidia-ptxjitcompiler"},
                                                           {222, "PTX is newer"},
                                                           {223, "CUDA_DISABLE_PTX_JIT"},
                                                           {300, "invalid"}};
  // A driver that loads lazily gives its verdict only when a kernel is looked up.
  for (const std::string_view symbol : {"cuModuleLoadData", "cuModuleGetFunction"}) {
    for (const auto& [failure, cause] : causes) {
      test_driver::configure({.failing_symbol = symbol, .failure = failure});
      check_fails([] { return choose_device("cuda"); }, ErrorKind::device,
                  {cause, symbol, std::to_string(failure), "-Dgpu_architectures=120"});
    }
  }
}

TEST_CASE_FIXTURE(FreshDriver, "a kernel's fault shows at the next wait, and in every later use") {
  const auto check_faults = [](auto action, std::string_view symbol) {
    check_fails(action, ErrorKind::device, {"start it again", symbol, "ILLEGAL_ADDRESS"});
  };
  test_driver::configure({.faulty_kernels = true});
  check_faults([] { return run(chain(100)); }, "cuMemcpyDtoH_v2");
  check_faults([] { return Arena(Plan(chain(100)), Device::cuda(0)); }, "cuMemAlloc_v2");
  check_faults([] { Pool::shared(Device::cuda(0)).release_cache(); }, "cuMemFree_v2");
  CHECK(times_called("cuMemFree_v2") == 1);
}

TEST_CASE_FIXTURE(FreshDriver, "damage that no tensor explains is blamed on the device") {
  test_driver::configure({.faulty_memory = true});
  check_fails([] { return run(chain(100)); }, ErrorKind::device, {"'x'", "nothing in the plan"});
}

TEST_CASE_FIXTURE(FreshDriver, "an unsafe plan leaks nothing") {
  detail::PlanData data = chain(100);
  tensor(data, "h").offset = 0;
  check_unsafe(data, {"'h' overwrote"});
  empty_shared_pools();
  CHECK(times_called("cuMemFree_v2") == 1);
}

TEST_CASE_FIXTURE(FreshDriver, "any call may fail while a GPU is chosen and a plan runs") {
  fail_each_call([] {
    const Plan plan(chain(100));
    Arena arena(plan, choose_device("cuda").device);
    return exercise(plan, arena);
  });
}

}  // namespace
}  // namespace memplan::testing
