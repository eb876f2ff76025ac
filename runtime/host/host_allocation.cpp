#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "allocation.hpp"
#include "host/available_memory.hpp"

namespace memplan::detail {
namespace {

constexpr Bytes small_page = Bytes{4} << 10;
constexpr Bytes huge_page = Bytes{2} << 20;

Bytes usable_memory() {
  const Bytes available = available_host_memory();
  // The figure is an estimate, and page tables and the rest of the program need some of it.
  return available - available / 32;
}

/// Takes the pages now, so that a run never waits for one and the next arena sees what is left.
void commit_pages(std::byte* data, Bytes bytes) noexcept {
  // Only advice: if it is refused, the loop takes small pages.
  if (bytes >= huge_page) madvise(data, bytes, MADV_HUGEPAGE);
  volatile std::byte* const pages = data;
  for (Bytes at = 0; at < bytes; at += small_page) pages[at] = std::byte{0};
}

class HostAllocation final : public Allocation {
 public:
  /// `data()` is null if the system refuses.
  explicit HostAllocation(BlockRequest request) {
    const Bytes natural = request.bytes >= huge_page ? huge_page : least_alignment;
    if (posix_memalign(&block_, std::max(request.alignment, natural), request.bytes) != 0) return;
    commit_pages(static_cast<std::byte*>(block_), request.bytes);
  }

  ~HostAllocation() override { std::free(block_); }

  [[nodiscard]] std::byte* data() const noexcept override {
    return static_cast<std::byte*>(block_);
  }

 private:
  void* block_ = nullptr;
};

}  // namespace

std::unique_ptr<Allocation> allocate_on_host(BlockRequest request) {
  // Linux grants more than it has and kills the process that then uses it, so ask first.
  if (request.bytes >= least_checked_host_bytes && request.bytes > usable_memory()) return nullptr;
  auto allocation = std::make_unique<HostAllocation>(request);
  if (allocation->data() == nullptr) return nullptr;
  return allocation;
}

DeviceMemory host_memory() { return {.free = usable_memory(), .total = total_host_memory()}; }

}  // namespace memplan::detail
