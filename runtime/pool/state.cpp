#include "pool/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <iterator>
#include <utility>

#include "cuda/driver.hpp"
#include "model/arithmetic.hpp"
#include "model/messages.hpp"
#include "pool/options.hpp"

namespace memplan::detail {
namespace {

std::unique_ptr<Allocation> allocate_on(Device device, SizeClass size) {
  if (size.bytes > max_bytes) return nullptr;
  const BlockRequest request{.bytes = size.bytes, .alignment = size.alignment};
  if (const auto index = device.cuda_index()) return allocate_on_gpu(*index, request);
  return allocate_on_host(request);
}

DeviceMemory memory_of(Device device) {
  if (const auto index = device.cuda_index()) return gpu_memory(*index);
  return host_memory();
}

/// False if nothing now tells when the owner's work ends, so that the slot must not be reused.
bool mark_last_use(Slot& slot) noexcept {
  try {
    if (slot.stream) slot.memory->mark_use(*slot.stream);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Block PoolState::allocate(BlockRequest request, std::optional<Stream> stream, Match match) {
  if (!std::has_single_bit(request.alignment) || request.alignment > max_alignment) {
    throw Error(fmt::format("a block cannot be aligned to {}; use a power of two up to 4 GiB",
                            request.alignment));
  }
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
  // The stream is set last: if the wait fails, the slot goes back with its old mark.
  if (stream) {
    block.slot_->memory->order_after_use(*stream);
  } else {
    block.slot_->memory->await_use();
  }
  block.slot_->stream = stream;
  return block;
}

void PoolState::give_back(std::unique_ptr<Slot> slot) noexcept {
  const bool is_reusable = mark_last_use(*slot);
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
}

void PoolState::release_cache() {
  const auto held = lock();
  clear_cache();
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
  std::unique_ptr<Allocation> memory = allocate_on(device_, size);
  if (!memory) {
    ++statistics_.retries;
    clear_cache();
    memory = allocate_on(device_, size);
  }
  if (!memory) fail_to_allocate(asked, size.bytes, cached);
  ++statistics_.misses;
  return std::make_unique<Slot>(Slot{.memory = std::move(memory), .size = size});
}

bool PoolState::would_enter_reserve(Bytes bytes) const {
  if (options_.reserve_percent == 0) return false;
  const DeviceMemory memory = memory_of(device_);
  return bytes > memory.free || memory.free - bytes < memory.total / 100 * options_.reserve_percent;
}

void PoolState::fail_to_allocate(Bytes asked, Bytes rounded, Bytes released) const {
  const DeviceMemory memory = memory_of(device_);
  const bool is_limited = !device_.cuda_index() && rounded <= memory.free;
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
