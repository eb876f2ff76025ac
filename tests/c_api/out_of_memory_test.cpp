// Replaces this program's allocator, so that each allocation of a call can fail in turn.

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <optional>

#include "c_api/support.hpp"

namespace {

thread_local std::optional<std::size_t> allocations_left;

void* try_allocate(std::size_t bytes, std::size_t alignment) noexcept {
  if (allocations_left == 0U) return nullptr;
  if (allocations_left) --*allocations_left;
  void* memory = nullptr;
  const int failure =
      posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), bytes);
  return failure == 0 ? memory : nullptr;
}

void* allocate(std::size_t bytes, std::size_t alignment) {
  if (void* memory = try_allocate(bytes, alignment)) return memory;
  throw std::bad_alloc();
}

}  // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, 1); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return try_allocate(bytes, 1);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<std::size_t>(alignment));
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace memplan::testing {
namespace {

/// Allows one allocation more each time, until the call succeeds.
template <class Function, class... Arguments>
void starve(Function function, Arguments... arguments) {
  for (std::size_t allowed = 0;; ++allowed) {
    memplan_error* error = nullptr;
    allocations_left = allowed;
    const memplan_status status = function(arguments..., &error);
    allocations_left.reset();
    const Owned<memplan_error> owned(error);
    if (status == MEMPLAN_OK) {
      CHECK(allowed > 0);
      return;
    }
    REQUIRE_MESSAGE(status == MEMPLAN_OUT_OF_MEMORY, std::string(memplan_error_message(error)));
  }
}

TEST_CASE("running out of memory anywhere is a status, and spoils no handle") {
  const Scratch scratch;
  const auto graph_path = scratch.write("chain.yaml", chain_yaml);
  const auto plan_path = scratch.path("plan.json");
  memplan_graph* graph = nullptr;
  memplan_plan* planned = nullptr;
  memplan_plan* loaded = nullptr;
  memplan_arena* arena = nullptr;
  memplan_placement_id id = 0;
  starve(memplan_graph_load, graph_path.c_str(), nullptr, &graph);
  starve(memplan_plan_graphs, &graph, 1, nullptr, &planned, nullptr);
  starve(memplan_plan_save, planned, plan_path.c_str());
  starve(memplan_plan_load, plan_path.c_str(), &loaded);
  starve(memplan_plan_find, loaded, 0, "y", &id);
  starve(memplan_verify_graphs, &graph, 1, loaded, nullptr);
  starve(memplan_arena_create, loaded, nullptr, &arena);
  CHECK(id == id_of(plan_chain(), "y"));
  memplan_arena_destroy(arena);
  memplan_plan_destroy(loaded);
  memplan_plan_destroy(planned);
  memplan_graph_destroy(graph);
}

}  // namespace
}  // namespace memplan::testing
