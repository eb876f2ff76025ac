#pragma once

#include <cstddef>
#include <memory>

#include "memplan/basics.hpp"

namespace memplan::detail {

/// Owns a block of memory on some device, and gives it back when destroyed.
class Allocation {
 public:
  Allocation() = default;
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  virtual ~Allocation() = default;

  /// Null if no bytes were asked for.
  [[nodiscard]] virtual std::byte* data() const noexcept = 0;
};

/// Every block is aligned to this at least. It is what the CUDA driver promises, and the host
/// follows so that code which works on one works on the other.
inline constexpr Bytes least_alignment = 256;

struct BlockRequest {
  Bytes bytes = 0;
  /// A power of two.
  Bytes alignment = 1;
};

/// Both throw `ErrorKind::device` when they cannot give the block.
[[nodiscard]] std::unique_ptr<Allocation> allocate_on_host(BlockRequest request);
[[nodiscard]] std::unique_ptr<Allocation> allocate_on_gpu(int index, BlockRequest request);

}  // namespace memplan::detail
