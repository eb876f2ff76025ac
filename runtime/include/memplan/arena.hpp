#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/device.hpp"
#include "memplan/plan.hpp"

namespace memplan {

namespace detail {
class Allocation;
}

/// One allocation that holds every tensor of a plan. Its bytes start undefined.
///
/// Addresses never change, even when the `Arena` is moved; one that was moved from may only be
/// assigned to or destroyed. It may outlive its plan. On a GPU the addresses belong to the device's
/// primary context, which the CUDA runtime uses too, and all work on them must have finished before
/// the arena is destroyed.
class Arena {
 public:
  /// Throws `ErrorKind::wrong_plan` if a tensor lies outside the plan's arena, and
  /// `ErrorKind::device` if the device is missing or lacks the memory.
  Arena(const Plan& plan, Device device);

  Arena(Arena&& other) noexcept;
  Arena& operator=(Arena&& other) noexcept;
  ~Arena();

  /// Where a tensor starts. `id` must come from this arena's plan: it is not checked.
  [[nodiscard]] void* pointer(PlacementId id) const noexcept {
    return data_ + offsets_[static_cast<std::size_t>(id)];
  }

  /// A multiple of the plan's `base_alignment`. Null if the arena is empty.
  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  [[nodiscard]] Bytes size() const noexcept { return size_; }
  [[nodiscard]] Device device() const noexcept { return device_; }

 private:
  Device device_;
  Bytes size_;
  std::vector<Bytes> offsets_;
  std::unique_ptr<detail::Allocation> allocation_;
  std::byte* data_;
};

}  // namespace memplan
