#pragma once

#include <cstddef>
#include <memory>

#include "memplan/basics.hpp"
#include "memplan/device.hpp"
#include "memplan/pool.hpp"

namespace memplan::detail {

/// Owns memory on some device, and gives it back when destroyed, after any marked work.
/// The host has no queued work, so there the marks do nothing.
class Allocation {
 public:
  Allocation() = default;
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  virtual ~Allocation() = default;

  [[nodiscard]] virtual std::byte* data() const noexcept = 0;

  /// Notes that the work queued on a stream so far may use the memory.
  virtual void mark_use(Stream /*stream*/) {}
  /// Makes a stream's later work wait for the marked work.
  virtual void order_after_use(Stream /*stream*/) {}
  /// Makes this thread wait for it.
  virtual void await_use() {}
};

/// Every block is aligned to this at least. It is what the CUDA driver promises, and the host
/// follows so that code which works on one works on the other.
inline constexpr Bytes least_alignment = 256;

/// Both need some bytes and at least `least_alignment`. They return null if the memory is lacking,
/// and throw `ErrorKind::device` for any other failure.
[[nodiscard]] std::unique_ptr<Allocation> allocate_on_host(BlockRequest request);
[[nodiscard]] std::unique_ptr<Allocation> allocate_on_gpu(int index, BlockRequest request);

struct DeviceMemory {
  Bytes free = 0;
  Bytes total = 0;
};

[[nodiscard]] DeviceMemory host_memory();
[[nodiscard]] DeviceMemory gpu_memory(int index);

}  // namespace memplan::detail
