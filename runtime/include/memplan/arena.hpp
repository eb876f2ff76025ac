#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/device.hpp"
#include "memplan/plan.hpp"
#include "memplan/pool.hpp"

namespace memplan {

/// Where one of a plan's memories lies.
struct MemoryBinding {
  Device device = Device::host();
  /// The caller's memory, which must outlive the arena. Without it, the device's shared pool gives
  /// the bytes.
  std::optional<std::span<std::byte>> bytes = {};
};

/// One allocation that holds every tensor of a plan, or one for each of its memories. Its bytes
/// start undefined.
///
/// Addresses never change, even when the `Arena` is moved; one that was moved from may only be
/// assigned to or destroyed. It may outlive its plan, and one plan may have any number of arenas.
/// On a GPU the addresses belong to the device's primary context, which the CUDA runtime uses too.
///
/// The constructors throw `ErrorKind::wrong_plan` if a tensor lies outside the plan's arena, and
/// `ErrorKind::device` if the device is missing or lacks the memory. The first three throw
/// `ErrorKind::bad_input` for a plan with several memories.
class Arena {
 public:
  /// Allocates from the device's shared pool, for use on any stream. On a GPU, destroying it frees
  /// the memory, which waits for all of the device's work and breaks no graph capture.
  MEMPLAN_API Arena(const Plan& plan, Device device);

  /// Allocates from a pool. Like a `Block`, the arena belongs to the stream, and the host never
  /// waits for earlier work.
  MEMPLAN_API Arena(const Plan& plan, Pool& pool, Stream stream);

  /// Uses the caller's memory, which must outlive the arena. Throws `ErrorKind::bad_input` unless
  /// the memory holds the plan's `arena_bytes` and starts at a multiple of its `base_alignment`.
  MEMPLAN_API Arena(const Plan& plan, Device device, std::span<std::byte> memory);

  /// Takes one binding for each of the plan's memories, or a single one if the plan names none.
  MEMPLAN_API Arena(const Plan& plan, const std::vector<MemoryBinding>& memories);

  MEMPLAN_API Arena(Arena&& other) noexcept;
  MEMPLAN_API Arena& operator=(Arena&& other) noexcept;
  MEMPLAN_API ~Arena();

  /// Where a tensor starts. `id` must come from this arena's plan: it is not checked.
  [[nodiscard]] void* pointer(PlacementId id) const noexcept {
    return pointers_[static_cast<std::size_t>(id)];
  }

  /// `data()` is a multiple of the plan's `base_alignment`, or null for an empty arena from a pool.
  /// With several memories, these three describe the first.
  [[nodiscard]] std::byte* data() const noexcept { return data(0); }
  [[nodiscard]] Bytes size() const noexcept { return size(0); }
  [[nodiscard]] Device device() const noexcept { return device(0); }

  /// The count is 1 for a plan that names no memories. The `memory` index below is not checked.
  [[nodiscard]] std::size_t memory_count() const noexcept { return parts_.size(); }
  [[nodiscard]] std::byte* data(std::size_t memory) const noexcept { return parts_[memory].data; }
  [[nodiscard]] Bytes size(std::size_t memory) const noexcept { return parts_[memory].size; }
  [[nodiscard]] Device device(std::size_t memory) const noexcept { return parts_[memory].device; }

 private:
  struct Part {
    Device device;
    Bytes size;
    std::byte* data;
    Block block;
  };

  void find_pointers(const Plan& plan);

  std::vector<Part> parts_;
  std::vector<std::byte*> pointers_;
};

}  // namespace memplan
