// The time that one step spends getting and giving back its tensors' memory, which is not touched.
//
//     allocations [--benchmark_...] GRAPH

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

#include "cuda/context.hpp"
#include "memplan/arena.hpp"
#include "memplan/gpus.hpp"
#include "memplan/planner.hpp"

namespace memplan {
namespace {

/// At one time, frees sort first.
struct Change {
  Time time = 0;
  bool allocates = false;
  std::uint32_t tensor = 0;

  friend auto operator<=>(const Change&, const Change&) = default;
};

/// Gets each tensor that has bytes of its own when it is written, and gives it back when it dies.
template <class Get, class GiveBack>
void replay(benchmark::State& state, const Plan& plan, Get get, GiveBack give_back) {
  const std::vector<Placement>& tensors = plan.graphs().front().tensors;
  std::vector<Change> changes;
  for (std::uint32_t index = 0; index < tensors.size(); ++index) {
    const Placement& tensor = tensors[index];
    if (tensor.alias != AliasKind::none || tensor.bytes == 0) continue;
    changes.push_back({tensor.lower, true, index});
    changes.push_back({std::max(tensor.upper, tensor.lower + 1), false, index});
  }
  std::sort(changes.begin(), changes.end());

  std::vector<decltype(get(PlacementId{}, Bytes{}))> held(tensors.size());
  const auto step = [&] {
    for (const Change& change : changes) {
      if (change.allocates) {
        held[change.tensor] = get(PlacementId{change.tensor}, tensors[change.tensor].bytes);
        // As a constant: g++ may lose the value through the overload that can change it.
        benchmark::DoNotOptimize(std::as_const(held[change.tensor]));
      } else {
        give_back(held[change.tensor]);
      }
    }
  };
  step();  // Fills every allocator's cache.
  for ([[maybe_unused]] auto iteration : state) step();
  state.counters["tensors"] = static_cast<double>(changes.size()) / 2;
}

void with_arena(benchmark::State& state, const Plan& plan, Device device) {
  Pool pool(device);
  const Arena arena(plan, pool, nullptr);
  const auto get = [&](PlacementId id, Bytes /*bytes*/) { return arena.pointer(id); };
  replay(state, plan, get, [](void* /*tensor*/) {});
}

void with_pool(benchmark::State& state, const Plan& plan, Device device) {
  Pool pool(device);
  const auto get = [&](PlacementId /*id*/, Bytes bytes) { return pool.allocate({bytes}, nullptr); };
  replay(state, plan, get, [](Block& block) { block = {}; });
}

void with_malloc(benchmark::State& state, const Plan& plan) {
  const auto get = [](PlacementId /*id*/, Bytes bytes) { return std::malloc(bytes); };
  replay(state, plan, get, [](void* tensor) { std::free(tensor); });
}

void with_driver(benchmark::State& state, const Plan& plan) {
  const cuda::PrimaryContext context(0);
  const cuda::ContextScope scope(context);
  const auto get = [](PlacementId /*id*/, Bytes bytes) {
    cuda::Address address = 0;
    cuda::driver().memory_allocate(&address, bytes);
    return address;
  };
  replay(state, plan, get, cuda::driver().memory_free);
}

/// The driver's pool keeps its memory until something synchronises, which this never does.
void with_driver_async(benchmark::State& state, const Plan& plan) {
  const cuda::PrimaryContext context(0);
  const cuda::ContextScope scope(context);
  const auto get = [](PlacementId /*id*/, Bytes bytes) {
    cuda::Address address = 0;
    cuda::driver().memory_allocate_async(&address, bytes, nullptr);
    return address;
  };
  const auto give_back = [](cuda::Address address) {
    cuda::driver().memory_free_async(address, nullptr);
  };
  replay(state, plan, get, give_back);
}

/// Adds each time as a multiple of the latest arena's.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      if (run.run_name.function_name.ends_with("arena")) arena_time_ = run.GetAdjustedRealTime();
      if (arena_time_ > 0) run.counters["times_arena"] = run.GetAdjustedRealTime() / arena_time_;
    }
    ConsoleReporter::ReportRuns(runs);
  }

 private:
  double arena_time_ = 0;
};

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what is registered.
void register_benchmarks(const Plan& plan) {
  benchmark::RegisterBenchmark("host/arena", with_arena, plan, Device::host());
  benchmark::RegisterBenchmark("host/pool", with_pool, plan, Device::host());
  benchmark::RegisterBenchmark("host/malloc", with_malloc, plan);
  if (visible_gpus().gpus.empty()) {
    std::cerr << "no GPU is measured: " << visible_gpus().why_none << '\n';
    return;
  }
  benchmark::AddCustomContext("gpu", visible_gpus().gpus.front().name);
  benchmark::RegisterBenchmark("gpu/arena", with_arena, plan, Device::cuda(0));
  benchmark::RegisterBenchmark("gpu/pool", with_pool, plan, Device::cuda(0));
  benchmark::RegisterBenchmark("gpu/cuMemAlloc", with_driver, plan);
  benchmark::RegisterBenchmark("gpu/cuMemAllocAsync", with_driver_async, plan);
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace
}  // namespace memplan

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw memplan::Error("usage: allocations [--benchmark_...] GRAPH");
  // Without in-place operators, every allocator holds a tensor for exactly its own lifetime.
  const memplan::Outcome outcome =
      memplan::plan(memplan::load_graph(argv[1]), {.aliasing = memplan::Aliasing::views});
  if (!outcome.plan) throw memplan::Error("the graph does not fit");
  memplan::register_benchmarks(*outcome.plan);
  memplan::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
