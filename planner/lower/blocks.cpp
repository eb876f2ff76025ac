#include "lower/blocks.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/arithmetic.hpp"
#include "lower/live_bytes.hpp"
#include "lower/pin_index.hpp"

namespace memplan {
namespace {

/// A union-find forest of buffers. A root's `Buffer` describes its whole block.
class BlockForest {
 public:
  BlockForest(std::vector<Buffer> buffers, const JoinRules& rules)
      : buffers_(std::move(buffers)), rules_(rules), pinned_(buffers_) {
    for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
      parents_.push_back({i, 0});
      pinned_.add(i);
    }
  }

  /// A guest that fills its host's block never raises the load.
  bool take_if_free(const Nesting& offer) {
    const std::optional<Slot> target = open_target(offer);
    if (!target || rounded_size(offer.guest) != rounded_size(target->buffer)) return false;
    join(offer, *target);
    return true;
  }

  bool take_if_lighter(const Nesting& offer) {
    const std::optional<Slot> target = open_target(offer);
    if (!target) return false;
    Buffer& guest = buffers_[offer.guest];
    const Buffer& host = buffers_[target->buffer];
    const Lifetime shared{guest.lower, std::min(guest.upper, host.upper)};
    const bool pins_demand_it = guest.offset && host.offset;
    if (pins_demand_it && rules_.is_one_stream) {
      // The pins hold the two together, so the host's other bytes can fall free when it ends.
      load_profile().add(shared, -rounded_size(offer.guest));
      pinned_.remove(offer.guest);
      guest.lower = shared.upper;
      pinned_.add(offer.guest);
      claimed_.insert({offer.host.buffer, offer.host.offset});
      return true;
    }
    if (!rules_.is_one_stream && !pins_demand_it) return false;

    // Joining saves the guest's bytes while both are live, but keeps the host's until it ends.
    const Lifetime extension{host.upper, guest.upper};
    const bool outlives_host = extension.lower < extension.upper;
    const std::int64_t waste = rounded_size(target->buffer) - rounded_size(offer.guest);
    LiveBytes& load = load_profile();
    if (outlives_host && !pins_demand_it && load.peak(extension) + waste >= load.peak(shared)) {
      return false;
    }
    load.add(shared, -rounded_size(offer.guest));
    load.add(extension, waste);
    join(offer, *target);
    return true;
  }

  void finish(Blocks& result) {
    std::vector<std::uint32_t> new_index(buffers_.size());
    for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
      if (!is_root(i)) continue;
      new_index[i] = static_cast<std::uint32_t>(result.buffers.size());
      result.buffers.push_back(std::move(buffers_[i]));
    }
    for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
      const Slot slot = find(i);
      result.slots.push_back({new_index[slot.buffer], slot.offset});
    }
  }

 private:
  [[nodiscard]] bool is_root(std::uint32_t buffer) const {
    return parents_[buffer].buffer == buffer;
  }

  [[nodiscard]] std::int64_t rounded_size(std::uint32_t buffer) const {
    return static_cast<std::int64_t>(align_up(buffers_[buffer].bytes, rules_.alignment));
  }

  [[nodiscard]] Time end_time() const {
    return std::ranges::max_element(buffers_, {}, &Buffer::upper)->upper;
  }

  Slot find(std::uint32_t buffer) {
    Slot& slot = parents_[buffer];
    while (!is_root(slot.buffer)) {
      const Slot above = parents_[slot.buffer];
      slot = {above.buffer, slot.offset + above.offset};
    }
    return slot;
  }

  /// Where the guest would lie in its host's block, unless something rules that out.
  std::optional<Slot> open_target(const Nesting& offer) {
    if (!is_root(offer.guest) || claimed_.contains({offer.host.buffer, offer.host.offset})) {
      return std::nullopt;
    }
    Slot target = find(offer.host.buffer);
    target.offset += offer.host.offset;
    if (target.offset % buffers_[offer.guest].alignment != 0) return std::nullopt;
    if (!pins_allow(offer.guest, target)) return std::nullopt;
    return target;
  }

  [[nodiscard]] bool pins_allow(std::uint32_t guest_index, Slot target) const {
    const Buffer& guest = buffers_[guest_index];
    const Buffer& host = buffers_[target.buffer];
    if (guest.offset && host.offset) return *guest.offset == *host.offset + target.offset;
    if (!guest.offset && !host.offset) return true;
    if (!rules_.may_spread_pins || (guest.offset && *guest.offset < target.offset)) return false;

    // One pin would fix the whole block, which must then miss every other pin.
    const Bytes pin = guest.offset ? *guest.offset - target.offset : host.offset.value_or(0);
    if (pin % std::max({rules_.alignment, host.alignment, guest.alignment}) != 0) return false;
    // A pinned host already has its bytes for as long as it lives.
    const Time lower = host.offset ? host.upper : host.lower;
    const Time upper = std::max(host.upper, guest.upper);
    return lower == upper ||
           !pinned_.collides({lower, upper, pin, pin + host.bytes}, guest_index, target.buffer);
  }

  void join(const Nesting& offer, Slot target) {
    const Buffer& guest = buffers_[offer.guest];
    Buffer& host = buffers_[target.buffer];
    pinned_.remove(offer.guest);
    pinned_.remove(target.buffer);
    host.upper = std::max(host.upper, guest.upper);
    host.alignment = std::max(host.alignment, guest.alignment);
    if (guest.offset) host.offset = *guest.offset - target.offset;
    pinned_.add(target.buffer);
    parents_[offer.guest] = target;
    claimed_.insert({offer.host.buffer, offer.host.offset});
  }

  /// Most graphs never need it.
  LiveBytes& load_profile() {
    if (load_) return *load_;
    LiveBytes& load = load_.emplace(end_time());
    for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
      if (is_root(i)) load.add({buffers_[i].lower, buffers_[i].upper}, rounded_size(i));
    }
    return load;
  }

  std::vector<Buffer> buffers_;
  JoinRules rules_;
  std::vector<Slot> parents_;
  /// The roots that have a pin.
  PinIndex pinned_;
  /// The host slots that have a guest. Safe offers that overlap start at the same slot.
  std::set<std::pair<std::uint32_t, Bytes>> claimed_;
  std::optional<LiveBytes> load_;
};

}  // namespace

Blocks join_blocks(std::vector<Buffer> buffers, std::span<const Nesting> offers,
                   const JoinRules& rules) {
  BlockForest forest(std::move(buffers), rules);
  Blocks result;
  for (const Nesting& offer : offers) result.is_taken.push_back(forest.take_if_free(offer));
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (!result.is_taken[i]) result.is_taken[i] = forest.take_if_lighter(offers[i]);
  }
  forest.finish(result);
  return result;
}

}  // namespace memplan
