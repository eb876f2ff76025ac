#include <map>

#include "model/block_sizes.hpp"
#include "pack/baselines/baselines.hpp"
#include "pack/baselines/replay.hpp"
#include "pack/streams/concurrent_bound.hpp"

namespace memplan {
namespace {

// The defaults of the runtime's `PoolOptions`.
constexpr Bytes page_size = 4096;
constexpr Bytes linear_cutoff = Bytes{16} << 20U;

using Rounding = Bytes (*)(Bytes);

/// Reuses the last freed block of the same rounded size.
class SizeClassPool final : public ReplayedAllocator {
 public:
  SizeClassPool(Reservation& reservation, Rounding rounded)
      : reservation_(reservation), rounded_(rounded) {
    for (const ReservedBlock& block : reservation.blocks()) {
      cached_[block.size].push_back(block.address);
    }
  }

  Bytes allocate(Bytes bytes) override {
    std::vector<Bytes>& addresses = cached_[rounded_(bytes)];
    if (addresses.empty()) return reservation_.reserve(rounded_(bytes)).address;
    const Bytes address = addresses.back();
    addresses.pop_back();
    return address;
  }

  void release(Bytes address, Bytes bytes) override { cached_[rounded_(bytes)].push_back(address); }

 private:
  Reservation& reservation_;
  Rounding rounded_;
  std::map<Bytes, std::vector<Bytes>> cached_;
};

StrategyResult replay_pool(const Instance& instance, const SearchOptions& options,
                           Rounding rounded) {
  Reservation reservation(instance, options);
  SizeClassPool pool(reservation, rounded);
  return reservation.finish(replay(instance, execution_order(instance), pool));
}

}  // namespace

StrategyResult pack_no_reuse(const Instance& instance, const SearchOptions& options) {
  Reservation reservation(instance, options);
  std::vector<Bytes> addresses;
  addresses.reserve(instance.items.size());
  for (const Item& item : instance.items) {
    addresses.push_back(reservation.reserve(request_of(instance, item)).address);
  }
  return reservation.finish(std::move(addresses));
}

StrategyResult pack_streams_no_reuse(const StreamConflicts& conflicts,
                                     const SearchOptions& options) {
  StrategyResult result = pack_no_reuse(conflicts.instance(), options);
  result.lower_bound = result.live_together = concurrent_lower_bound(conflicts);
  return result;
}

StrategyResult pack_naive_pool(const Instance& instance, const SearchOptions& options) {
  return replay_pool(instance, options,
                     [](Bytes bytes) { return naive_block_size(bytes, page_size); });
}

StrategyResult pack_round_pool(const Instance& instance, const SearchOptions& options) {
  return replay_pool(instance, options,
                     [](Bytes bytes) { return round_block_size(bytes, page_size, linear_cutoff); });
}

}  // namespace memplan
