#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <string>

#include "allocation.hpp"
#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "model/arithmetic.hpp"
#include "model/messages.hpp"

namespace memplan::detail {
namespace {

std::string describe_free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  if (cuda::driver().memory_get_info.attempt(&free, &total) != cuda::success) return "it is full";
  return fmt::format("{} of its {} is free", human_bytes(free), human_bytes(total));
}

[[noreturn]] void fail_to_allocate(int index, Bytes bytes) {
  throw Error(fmt::format("cannot allocate {} bytes ({}) on cuda:{}: {}; free some memory, choose "
                          "another device, or plan a smaller graph or batch",
                          bytes, human_bytes(bytes), index, describe_free_memory()),
              ErrorKind::device);
}

class GpuAllocation final : public Allocation {
 public:
  GpuAllocation(int index, BlockRequest request)
      : context_(index), alignment_(std::max(request.alignment, least_alignment)) {
    // The driver refuses a request for nothing.
    if (request.bytes == 0) return;
    // It takes no alignment either, so leave room to move up to the next multiple.
    const Bytes padded = request.bytes + (alignment_ - least_alignment);
    const cuda::ContextScope scope(context_);
    const cuda::Result result = driver_.memory_allocate.attempt(&block_, padded);
    if (result == cuda::out_of_memory) fail_to_allocate(index, padded);
    if (result != cuda::success) cuda::fail(driver_.memory_allocate.symbol(), result);
  }

  ~GpuAllocation() override {
    if (block_ != 0) context_.release(driver_.memory_free, block_);
  }

  [[nodiscard]] std::byte* data() const noexcept override {
    return std::bit_cast<std::byte*>(align_up(block_, alignment_));
  }

 private:
  const cuda::Driver& driver_ = cuda::driver();
  cuda::PrimaryContext context_;
  Bytes alignment_;
  cuda::Address block_ = 0;
};

}  // namespace

std::unique_ptr<Allocation> allocate_on_gpu(int index, BlockRequest request) {
  return std::make_unique<GpuAllocation>(index, request);
}

}  // namespace memplan::detail
