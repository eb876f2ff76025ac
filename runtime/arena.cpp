#include "memplan/arena.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "model/addresses.hpp"
#include "model/plan_bounds.hpp"
#include "pool/state.hpp"

namespace memplan {
namespace {

/// Checks the plan first.
std::vector<PlannedMemory> arenas_to_bind(const Plan& plan, std::size_t binding_count) {
  require_tensors_inside_arena(plan);
  std::vector<PlannedMemory> arenas = arenas_of(plan);
  if (arenas.size() == binding_count) return arenas;
  throw Error(fmt::format(
      "the plan has {} but the arena was given {}; give a device or the bytes for each memory",
      arenas.size() == 1 ? "1 memory" : fmt::format("{} memories", arenas.size()), binding_count));
}

BlockRequest request_for(const PlannedMemory& arena) {
  return {.bytes = arena.arena_bytes, .alignment = arena.base_alignment};
}

std::byte* checked_start(const PlannedMemory& arena, std::span<std::byte> memory) {
  const std::string name = arena.name.empty() ? "the memory" : "the memory " + quote(arena.name);
  if (memory.size() < arena.arena_bytes) {
    throw Error(fmt::format("{} has {} bytes, but the plan needs {}; give it more", name,
                            memory.size(), arena.arena_bytes));
  }
  const auto address = reinterpret_cast<std::uintptr_t>(memory.data());
  if (address == 0 && arena.arena_bytes > 0) throw Error(name + " is null; allocate it first");
  if (address % arena.base_alignment != 0) {
    throw Error(fmt::format("{} starts at {:#x}; align it to {}, the plan's base_alignment", name,
                            address, arena.base_alignment));
  }
  return memory.data();
}

bool share_bytes(const std::byte* one, Bytes one_size, const std::byte* other, Bytes other_size) {
  const auto first = reinterpret_cast<std::uintptr_t>(one);
  const auto second = reinterpret_cast<std::uintptr_t>(other);
  return std::max(first, second) < std::min(first + one_size, second + other_size);
}

}  // namespace

Arena::Arena(const Plan& plan, Device device) : Arena(plan, std::vector<MemoryBinding>{{device}}) {}

Arena::Arena(const Plan& plan, Pool& pool, Stream stream) {
  const PlannedMemory arena = arenas_to_bind(plan, 1).front();
  Block block = pool.allocate(request_for(arena), stream);
  parts_.push_back({pool.device(), arena.arena_bytes, block.data(), std::move(block)});
  find_pointers(plan);
}

Arena::Arena(const Plan& plan, Device device, std::span<std::byte> memory)
    : Arena(plan, std::vector<MemoryBinding>{{device, memory}}) {}

Arena::Arena(const Plan& plan, const std::vector<MemoryBinding>& memories) {
  for (const PlannedMemory& arena : arenas_to_bind(plan, memories.size())) {
    const auto& [device, bytes] = memories[parts_.size()];
    Block block = bytes ? Block()
                        : Pool::shared(device).state_->allocate(request_for(arena), std::nullopt,
                                                                detail::Match::same_size);
    std::byte* const start = bytes ? checked_start(arena, *bytes) : block.data();
    for (const Part& earlier : parts_) {
      if (earlier.device == device &&
          share_bytes(earlier.data, earlier.size, start, arena.arena_bytes)) {
        throw Error(fmt::format("the memory {} overlaps an earlier one; give each its own bytes",
                                quote(arena.name)));
      }
    }
    parts_.push_back({device, arena.arena_bytes, start, std::move(block)});
  }
  find_pointers(plan);
}

void Arena::find_pointers(const Plan& plan) {
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      // An empty tensor may be pinned anywhere, but a pointer may not pass the arena's end.
      pointers_.push_back(data(tensor.memory) + std::min(tensor.offset, size(tensor.memory)));
    }
  }
}

Arena::Arena(Arena&& other) noexcept = default;
Arena& Arena::operator=(Arena&& other) noexcept = default;
Arena::~Arena() = default;

}  // namespace memplan
