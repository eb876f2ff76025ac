#include "memplan/pool.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "pool/state.hpp"

namespace memplan {

Block::Block() noexcept = default;
Block::Block(Block&& other) noexcept = default;
Block::~Block() { give_back(); }

Block& Block::operator=(Block&& other) noexcept {
  if (this == &other) return *this;
  give_back();
  pool_ = std::move(other.pool_);
  slot_ = std::move(other.slot_);
  return *this;
}

std::byte* Block::data() const noexcept { return slot_ ? slot_->memory->data() : nullptr; }
Bytes Block::size() const noexcept { return slot_ ? slot_->size.bytes : 0; }

void Block::set_stream(Stream stream) {
  if (!slot_) return;
  detail::check_stream(pool_->device(), stream);
  if (const std::optional<Stream> old = slot_->stream) slot_->memory->mark_use(*old);
  slot_->memory->order_after_use(stream);
  slot_->stream = stream;
}

void Block::give_back() noexcept {
  if (slot_) pool_->give_back(std::move(slot_));
}

Pool::Pool(Device device) : state_(std::make_shared<detail::PoolState>(device)) {}
Pool::Pool(Device device, const PoolOptions& options) : Pool(device) { configure(options); }
Pool::~Pool() = default;

void Pool::configure(const PoolOptions& options) { state_->configure(options); }

Block Pool::allocate(BlockRequest request, Stream stream) {
  return state_->allocate(request, stream, detail::Match::same_size);
}

std::vector<Block> Pool::allocate_together(std::span<const BlockRequest> requests, Stream stream) {
  std::vector<std::size_t> order(requests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t index) { return requests[index].bytes; });
  std::vector<Block> blocks(requests.size());
  for (const std::size_t index : order) {
    blocks[index] = state_->allocate(requests[index], stream, detail::Match::smallest_that_holds);
  }
  return blocks;
}

void Pool::release_cache() { state_->release_cache(); }
PoolStatistics Pool::statistics() const { return state_->statistics(); }
Device Pool::device() const noexcept { return state_->device(); }

}  // namespace memplan
