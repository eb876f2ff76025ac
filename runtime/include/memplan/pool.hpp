#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/device.hpp"

namespace memplan {

namespace detail {
class PoolState;
class SharedPools;
struct Slot;
}  // namespace detail

/// How a pool rounds sizes. Coarser rounding wastes more, and finds a cached block more often.
enum class PoolPolicy : std::uint8_t {
  naive,     ///< To whole pages, or above 2 MiB to a multiple of 2 MiB.
  round,     ///< To a power of two, or above `linear_cutoff` to a multiple of the cut-off.
  unpooled,  ///< Not at all, and nothing is cached.
};

struct PoolOptions {
  PoolPolicy policy = PoolPolicy::naive;
  /// The smallest block: 32 bytes to 4 GiB. For `round`, a power of two within the cut-off.
  Bytes page_size = 4096;
  /// A power of two from 1 MiB to 16 GiB.
  Bytes linear_cutoff = Bytes{16} << 20U;
  /// The cache is released before an allocation that would leave less than this share of the device
  /// free.
  unsigned reserve_percent = 5;
};

struct PoolStatistics {
  /// Bytes are counted after rounding.
  Bytes bytes_in_use = 0;
  Bytes bytes_cached = 0;
  Bytes peak_bytes_in_use = 0;
  /// Blocks served from the cache, and from the device.
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;
  /// How often the device refused an allocation, and the cache was released for a second try.
  std::uint64_t retries = 0;
};

struct BlockRequest {
  Bytes bytes = 0;
  /// A power of two, at most 4 GiB. Every block is aligned to 256 at least.
  Bytes alignment = 1;
};

/// Memory from a pool, with undefined contents. It may outlive the pool.
///
/// On a GPU it belongs to the stream that it was asked for on, which must outlive it. It may be
/// destroyed while work on that stream still uses it: its next owner waits for that work.
/// Destroying it breaks no graph capture, but it must outlive every graph that uses it.
class Block {
 public:
  MEMPLAN_API Block() noexcept;
  MEMPLAN_API Block(Block&& other) noexcept;
  MEMPLAN_API Block& operator=(Block&& other) noexcept;
  MEMPLAN_API ~Block();

  /// Null if the block is empty: made for no bytes, or moved from.
  [[nodiscard]] MEMPLAN_API std::byte* data() const noexcept;
  /// At least what was asked for.
  [[nodiscard]] MEMPLAN_API Bytes size() const noexcept;

  /// Passes the block to another stream, whose later work waits for what is queued on the old one.
  /// The host does not wait. Throws `ErrorKind::bad_input` if either stream is being captured.
  MEMPLAN_API void set_stream(Stream stream);

 private:
  friend class detail::PoolState;
  void give_back() noexcept;

  std::shared_ptr<detail::PoolState> pool_;
  std::unique_ptr<detail::Slot> slot_;
};

/// Keeps freed blocks of one device for reuse. Any thread may use one. It touches neither the
/// driver nor the environment before its first allocation.
class Pool {
 public:
  /// The device's one shared pool, which lasts as long as the process.
  [[nodiscard]] MEMPLAN_API static Pool& shared(Device device);

  /// Takes its options from the `MEMPLAN_POOL_*` variables.
  MEMPLAN_API explicit Pool(Device device);
  /// Ignores the variables. Throws `ErrorKind::bad_input` for an option that is out of range.
  MEMPLAN_API Pool(Device device, const PoolOptions& options);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  MEMPLAN_API ~Pool();

  /// Replaces the options, including any from the environment, and then acts as `release_cache`.
  MEMPLAN_API void configure(const PoolOptions& options);

  /// Reuses the last freed block of the same rounded size and alignment, or else asks the device.
  /// Throws `ErrorKind::device` if even the unrounded size cannot be allocated after releasing this
  /// pool's cache and the shared pool's. The pool stays usable. Throws `ErrorKind::bad_input` if
  /// the stream is being captured into a graph.
  [[nodiscard]] MEMPLAN_API Block allocate(BlockRequest request, Stream stream);

  /// Serves the largest request first, each from the smallest cached block that holds it and is
  /// at most 16 times its rounded size. Returns all of the blocks in the requests' order, or
  /// throws.
  [[nodiscard]] MEMPLAN_API std::vector<Block> allocate_together(
      std::span<const BlockRequest> requests, Stream stream);

  /// Returns every cached block to the device, after waiting for the work that last used it.
  /// Other threads wait for the pool meanwhile. It also lets go of a GPU's context, so call it
  /// before `cudaDeviceReset`, once every block is destroyed.
  ///
  /// Throws `ErrorKind::device` if the driver has failed to free a block, here or in a destructor.
  /// The other blocks are still freed. The failed one is kept for the next try, unless its context
  /// has been destroyed.
  MEMPLAN_API void release_cache();

  [[nodiscard]] MEMPLAN_API PoolStatistics statistics() const;
  [[nodiscard]] MEMPLAN_API Device device() const noexcept;

 private:
  friend class Arena;
  friend class detail::PoolState;
  friend class detail::SharedPools;
  std::shared_ptr<detail::PoolState> state_;
};

}  // namespace memplan
