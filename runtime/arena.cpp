#include "memplan/arena.hpp"

#include <algorithm>

#include "allocation.hpp"
#include "bounds.hpp"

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

std::unique_ptr<detail::Allocation> allocate(const Plan& plan, Device device) {
  const detail::BlockRequest request{.bytes = plan.arena_bytes(),
                                     .alignment = plan.base_alignment()};
  if (const auto index = device.cuda_index()) return detail::allocate_on_gpu(*index, request);
  return detail::allocate_on_host(request);
}

}  // namespace

Arena::Arena(const Plan& plan, Device device)
    : device_(device),
      size_(plan.arena_bytes()),
      offsets_(checked_offsets(plan)),
      allocation_(allocate(plan, device)),
      data_(allocation_->data()) {}

Arena::Arena(Arena&& other) noexcept = default;
Arena& Arena::operator=(Arena&& other) noexcept = default;
Arena::~Arena() = default;

}  // namespace memplan
