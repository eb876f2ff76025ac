#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "allocation.hpp"
#include "host/available_memory.hpp"
#include "model/messages.hpp"

namespace memplan::detail {
namespace {

constexpr Bytes small_page = Bytes{4} << 10;
constexpr Bytes huge_page = Bytes{2} << 20;

[[noreturn]] void fail_to_allocate(Bytes bytes, std::string_view why) {
  throw Error(fmt::format("cannot allocate {} bytes ({}) on the host: {}; free some memory, or "
                          "plan a smaller graph or batch",
                          bytes, human_bytes(bytes), why),
              ErrorKind::device);
}

/// Linux grants more than it has and kills the process that then uses it, so ask first.
void require_room(Bytes bytes) {
  const Bytes available = available_host_memory();
  // The figure is an estimate, and page tables and the rest of the program need some of it.
  const Bytes usable = available - available / 32;
  if (bytes <= usable) return;
  fail_to_allocate(bytes, fmt::format("only {} is available", human_bytes(usable)));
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
  explicit HostAllocation(BlockRequest request) {
    if (request.bytes == 0) return;
    require_room(request.bytes);
    const Bytes natural = request.bytes >= huge_page ? huge_page : least_alignment;
    if (posix_memalign(&block_, std::max(request.alignment, natural), request.bytes) != 0) {
      fail_to_allocate(request.bytes, "the system refused (see `ulimit -v`)");
    }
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
  return std::make_unique<HostAllocation>(request);
}

}  // namespace memplan::detail
