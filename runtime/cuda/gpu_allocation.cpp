#include <bit>
#include <optional>
#include <utility>

#include "allocation.hpp"
#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "cuda/streams.hpp"
#include "model/arithmetic.hpp"

namespace memplan::detail {
namespace {

class GpuAllocation final : public Allocation {
 public:
  /// `data()` is null if the GPU lacks the memory.
  GpuAllocation(std::shared_ptr<const cuda::PrimaryContext> context, BlockRequest request)
      : context_(std::move(context)), alignment_(request.alignment) {
    // The driver takes no alignment, so leave room to move up to the next multiple.
    const Bytes padded = request.bytes + (alignment_ - least_alignment);
    const cuda::ContextScope scope(*context_);
    cuda::Address block = 0;
    const cuda::Result result = driver_.memory_allocate.attempt(&block, padded);
    if (result == cuda::out_of_memory) return;
    if (result != cuda::success) cuda::fail(driver_.memory_allocate.symbol(), result);
    block_ = block;
  }

  ~GpuAllocation() override {
    // cuMemFree only "may" wait for queued work.
    if (last_use_) context_->release(driver_.event_synchronize, last_use_->handle());
    if (block_ != 0) context_->release(driver_.memory_free, block_);
  }

  [[nodiscard]] std::byte* data() const noexcept override {
    return std::bit_cast<std::byte*>(align_up(block_, alignment_));
  }

  void mark_use(Stream stream) override {
    const cuda::ContextScope scope(*context_);
    if (!last_use_) last_use_.emplace(*context_);
    last_use_->record(stream);
  }

  // Equal handles do not prove that it is the same stream: a destroyed stream's handle is reused,
  // and each thread's default stream has the same one. So this never skips the wait.
  void order_after_use(Stream stream) override {
    if (!last_use_) return;
    const cuda::ContextScope scope(*context_);
    last_use_->hold_back(stream);
  }

  void await_use() override {
    if (!last_use_) return;
    const cuda::ContextScope scope(*context_);
    last_use_->synchronize();
  }

  void await_device() override {
    const cuda::ContextScope scope(*context_);
    driver_.context_synchronize();
  }

 private:
  const cuda::Driver& driver_ = cuda::driver();
  std::shared_ptr<const cuda::PrimaryContext> context_;
  Bytes alignment_;
  cuda::Address block_ = 0;
  std::optional<cuda::OwnedEvent> last_use_;
};

}  // namespace

std::unique_ptr<Allocation> allocate_on_gpu(std::shared_ptr<const cuda::PrimaryContext> context,
                                            BlockRequest request) {
  auto allocation = std::make_unique<GpuAllocation>(std::move(context), request);
  if (allocation->data() == nullptr) return nullptr;
  return allocation;
}

DeviceMemory gpu_memory(const cuda::PrimaryContext& context) {
  const cuda::ContextScope scope(context);
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::driver().memory_get_info(&free, &total);
  return {.free = free, .total = total};
}

}  // namespace memplan::detail
