#include "pool/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <iterator>
#include <utility>

#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "model/arithmetic.hpp"
#include "model/messages.hpp"
#include "pool/options.hpp"

namespace memplan::detail {
namespace {

/// A larger cached block is kept for a request that needs it.
constexpr Bytes most_waste_factor = 16;

/// Returns whether the owner's work has ended.
bool await_device(Slot& slot) noexcept {
  try {
    slot.memory->await_device();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

/// Marks the owner's work, or else waits for it. Returns whether the slot may be reused.
bool end_ownership(Slot& slot) noexcept {
  if (!slot.is_reusable) return false;
  if (!slot.stream) return await_device(slot);
  try {
    slot.memory->mark_use(*slot.stream);
    return true;
  } catch (const std::exception&) {
    // No event tells when the work ends, and the memory is about to be freed.
    await_device(slot);
    return false;
  }
}

}  // namespace

void check_stream(Device device, Stream stream) {
  if (device.cuda_index() && std::bit_cast<std::uintptr_t>(stream) == cuda::per_thread_stream) {
    throw Error(
        "a block cannot belong to cudaStreamPerThread, which is another stream on each thread; "
        "create a stream and pass that");
  }
}

Block PoolState::allocate(BlockRequest request, std::optional<Stream> stream, Match match) {
  if (!std::has_single_bit(request.alignment) || request.alignment > max_alignment) {
    throw Error(fmt::format("a block cannot be aligned to {}; use a power of two up to 4 GiB",
                            request.alignment));
  }
  if (stream) check_stream(device_, *stream);
  Block block;
  if (request.bytes == 0) return block;
  block.pool_ = shared_from_this();
  {
    const auto held = lock();
    if (!is_configured_) options_ = pool_options_from_environment();
    is_configured_ = true;
    const SizeClass size{
        .alignment = std::max(request.alignment, least_alignment),
        .bytes = request.bytes > max_bytes ? request.bytes : rounded_size(request.bytes, options_)};
    block.slot_ = take_cached(size, match);
    if (!block.slot_) block.slot_ = take_new(size, request.bytes);
    statistics_.bytes_in_use += block.slot_->size.bytes;
    statistics_.peak_bytes_in_use =
        std::max(statistics_.peak_bytes_in_use, statistics_.bytes_in_use);
  }
  // If the wait fails, the slot is dropped.
  block.slot_->is_reusable = false;
  if (stream) {
    block.slot_->memory->order_after_use(*stream);
  } else {
    block.slot_->memory->await_use();
  }
  block.slot_->is_reusable = true;
  block.slot_->stream = stream;
  return block;
}

void PoolState::give_back(std::unique_ptr<Slot> slot) noexcept {
  const bool is_reusable = end_ownership(*slot);
  slot->stream.reset();
  const SizeClass size = slot->size;
  try {
    const auto held = lock();
    statistics_.bytes_in_use -= size.bytes;
    if (!is_reusable || options_.policy == PoolPolicy::unpooled) return;
    cache_.emplace(size, std::move(slot));
    statistics_.bytes_cached += size.bytes;
  } catch (const std::exception&) {
    // There is no room to note it, or this is a forked child: it is dropped instead of cached.
    return;
  }
}

void PoolState::configure(const PoolOptions& options) {
  check_pool_options(options);
  const auto held = lock();
  options_ = options;
  is_configured_ = true;
  clear_cache();
  context_.reset();
}

void PoolState::release_cache() {
  const auto held = lock();
  clear_cache();
  context_.reset();
}

PoolStatistics PoolState::statistics() {
  const auto held = lock();
  return statistics_;
}

std::unique_lock<std::mutex> PoolState::lock() {
  if (device_.cuda_index()) cuda::refuse_forked_child();
  return std::unique_lock(mutex_);
}

std::unique_ptr<Slot> PoolState::take_cached(SizeClass size, Match match) {
  const auto smallest = cache_.lower_bound(size);
  if (smallest == cache_.end() || smallest->first.alignment != size.alignment) return nullptr;
  if (match == Match::same_size && smallest->first != size) return nullptr;
  if ((smallest->first.bytes - 1) / most_waste_factor >= size.bytes) return nullptr;
  const auto last_freed = std::prev(cache_.upper_bound(smallest->first));
  std::unique_ptr<Slot> slot = std::move(last_freed->second);
  cache_.erase(last_freed);
  statistics_.bytes_cached -= slot->size.bytes;
  ++statistics_.hits;
  return slot;
}

std::unique_ptr<Slot> PoolState::take_new(SizeClass size, Bytes asked) {
  const Bytes cached = statistics_.bytes_cached;
  if (cached > 0 && would_enter_reserve(size.bytes)) clear_cache();
  std::unique_ptr<Allocation> memory = ask_device(size);
  if (!memory) {
    ++statistics_.retries;
    clear_cache();
    // A shared pool never takes another's lock, so this cannot deadlock.
    if (!is_shared_) Pool::shared(device_).release_cache();
    memory = ask_device(size);
  }
  const Bytes rounded = size.bytes;
  if (!memory && asked < rounded) {
    size.bytes = asked;
    memory = ask_device(size);
  }
  if (!memory) fail_to_allocate(asked, rounded, cached);
  ++statistics_.misses;
  return std::make_unique<Slot>(Slot{.memory = std::move(memory), .size = size});
}

std::unique_ptr<Allocation> PoolState::ask_device(SizeClass size) {
  if (size.bytes > max_bytes) return nullptr;
  const BlockRequest request{.bytes = size.bytes, .alignment = size.alignment};
  if (const auto gpu = device_.cuda_index()) return allocate_on_gpu(context(*gpu), request);
  return allocate_on_host(request);
}

DeviceMemory PoolState::device_memory() {
  if (const auto gpu = device_.cuda_index()) return gpu_memory(*context(*gpu));
  return host_memory();
}

const std::shared_ptr<const cuda::PrimaryContext>& PoolState::context(int gpu) {
  if (!context_) context_ = std::make_shared<const cuda::PrimaryContext>(gpu);
  return context_;
}

bool PoolState::would_enter_reserve(Bytes bytes) {
  if (!device_.cuda_index() && bytes < least_checked_host_bytes) return false;
  if (options_.reserve_percent == 0) return false;
  const DeviceMemory memory = device_memory();
  return bytes > memory.free || memory.free - bytes < memory.total / 100 * options_.reserve_percent;
}

void PoolState::fail_to_allocate(Bytes asked, Bytes rounded, Bytes released) {
  const DeviceMemory memory = device_memory();
  const bool is_limited = !device_.cuda_index() && asked <= memory.free;
  throw Error(
      fmt::format("cannot allocate {} bytes (a block of {}) on {}: {} of its {} is free "
                  "after the pool released {} of cache, with {} still in use; {}free some "
                  "memory, or plan a smaller graph or batch",
                  asked, human_bytes(rounded), device_.name(), human_bytes(memory.free),
                  human_bytes(memory.total), human_bytes(released),
                  human_bytes(statistics_.bytes_in_use), is_limited ? "check `ulimit -v`, " : ""),
      ErrorKind::device);
}

void PoolState::clear_cache() noexcept {
  cache_.clear();
  statistics_.bytes_cached = 0;
}

}  // namespace memplan::detail
