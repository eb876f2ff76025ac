#include "memplan/arena.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "model/plan_bounds.hpp"
#include "pool/state.hpp"

namespace memplan {
namespace {

std::vector<Bytes> checked_offsets(const Plan& plan) {
  require_tensors_inside_arena(plan);
  std::vector<Bytes> offsets;
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      // An empty tensor may be pinned anywhere, but a pointer may not pass the arena's end.
      offsets.push_back(std::min(tensor.offset, plan.arena_bytes()));
    }
  }
  return offsets;
}

BlockRequest request_for(const Plan& plan) {
  return {.bytes = plan.arena_bytes(), .alignment = plan.base_alignment()};
}

std::byte* checked_start(const Plan& plan, std::span<std::byte> memory) {
  if (memory.size() < plan.arena_bytes()) {
    throw Error(fmt::format("the memory has {} bytes, but the plan needs {}; give it more",
                            memory.size(), plan.arena_bytes()));
  }
  const auto address = reinterpret_cast<std::uintptr_t>(memory.data());
  if (address == 0 && plan.arena_bytes() > 0) throw Error("the memory is null; allocate it first");
  if (address % plan.base_alignment() != 0) {
    throw Error(fmt::format("the memory starts at {:#x}; align it to {}, the plan's base_alignment",
                            address, plan.base_alignment()));
  }
  return memory.data();
}

}  // namespace

Arena::Arena(const Plan& plan, Device device)
    : device_(device),
      size_(plan.arena_bytes()),
      offsets_(checked_offsets(plan)),
      block_(Pool::shared(device).state_->allocate(request_for(plan), std::nullopt,
                                                   detail::Match::same_size)),
      data_(block_.data()) {}

Arena::Arena(const Plan& plan, Pool& pool, Stream stream)
    : device_(pool.device()),
      size_(plan.arena_bytes()),
      offsets_(checked_offsets(plan)),
      block_(pool.allocate(request_for(plan), stream)),
      data_(block_.data()) {}

Arena::Arena(const Plan& plan, Device device, std::span<std::byte> memory)
    : device_(device),
      size_(plan.arena_bytes()),
      offsets_(checked_offsets(plan)),
      data_(checked_start(plan, memory)) {}

Arena::Arena(Arena&& other) noexcept = default;
Arena& Arena::operator=(Arena&& other) noexcept = default;
Arena::~Arena() = default;

}  // namespace memplan
