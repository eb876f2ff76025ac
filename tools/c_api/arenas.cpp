#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "memplan/arena.hpp"

using namespace memplan;
using namespace memplan::c_api;

struct memplan_arena {
  Arena value;
  memplan_placement_id placement_count;
};

namespace {

Device device_of(const memplan_arena_options& options) {
  check_below(options.device, MEMPLAN_DEVICE_CUDA + 1, "device");
  if (options.device == MEMPLAN_DEVICE_CUDA) return Device::cuda(options.cuda_index);
  if (options.cuda_index != 0) refuse("cuda_index", "is set for the host; use MEMPLAN_DEVICE_CUDA");
  return Device::host();
}

MemoryBinding binding_of(const memplan_arena_options& options) {
  const Device device = device_of(options);
  if (options.memory == nullptr && options.memory_bytes == 0) return {device};
  std::byte& start = required(static_cast<std::byte*>(options.memory), "memory");
  return {device, std::span(&start, options.memory_bytes)};
}

Arena bind_arena(const Plan& plan, const MemoryBinding& binding) {
  if (plan.memories().size() > 1) {
    refuse("plan", "has several memories; use memplan_arena_create_memories");
  }
  return {plan, std::vector{binding}};
}

}  // namespace

memplan_status memplan_arena_create(const memplan_plan* plan, const memplan_arena_options* options,
                                    memplan_arena** arena, memplan_error** error) {
  return guarded(error, [&] {
    memplan_arena*& result = cleared(arena, "arena");
    const memplan_plan& bound = required(plan, "plan");
    const MemoryBinding binding = binding_of(read_options(options));
    result = new memplan_arena{bind_arena(bound.value, binding), bound.placement_count};
  });
}

memplan_status memplan_arena_create_memories(const memplan_plan* plan,
                                             const memplan_arena_options* memories,
                                             uint64_t memory_count, memplan_arena** arena,
                                             memplan_error** error) {
  return guarded(error, [&] {
    memplan_arena*& result = cleared(arena, "arena");
    const memplan_plan& bound = required(plan, "plan");
    const auto bindings = parts_of(memories, memory_count, "memories", binding_of);
    result = new memplan_arena{Arena(bound.value, bindings), bound.placement_count};
  });
}

void memplan_arena_destroy(memplan_arena* arena) { delete arena; }

memplan_status memplan_arena_get_base(const memplan_arena* arena, void** base,
                                      memplan_error** error) {
  return guarded(error, [&] { required(base, "base") = required(arena, "arena").value.data(); });
}

memplan_status memplan_arena_get_memory_base(const memplan_arena* arena, uint64_t memory,
                                             void** base, memplan_error** error) {
  return guarded(error, [&] {
    check_below(memory, required(arena, "arena").value.memory_count(), "memory");
    required(base, "base") = arena->value.data(memory);
  });
}

memplan_status memplan_arena_get_pointer(const memplan_arena* arena, memplan_placement_id id,
                                         void** pointer, memplan_error** error) {
  return guarded(error, [&] {
    check_below(id, required(arena, "arena").placement_count, "id");
    required(pointer, "pointer") = arena->value.pointer(PlacementId{id});
  });
}
