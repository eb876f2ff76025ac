#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/boxes.hpp"
#include "model/memories.hpp"
#include "pack/search_options.hpp"

namespace memplan {

/// What goes into one memory as a whole: a storage, a piece of state, or anchored buffers.
struct Tenant {
  /// It guides the choice, so it takes for granted that a permitted alias is used.
  Claim expected;
  /// At an offset where these meet no other tenant's, it is safe.
  Boxes boxes;
  Bytes alignment = 1;
  std::optional<Bytes> pin = {};
  /// Otherwise it has members whose alignments only its own packer can keep.
  bool is_plain = true;

  [[nodiscard]] Bytes bytes() const { return expected.box.end; }
};

/// Some tenants in one memory.
struct Layout {
  /// For each of all the tenants. Those that are elsewhere have none.
  std::vector<std::optional<Bytes>> offsets;
  Bytes arena = 0;
  /// No layout of these tenants is smaller.
  Bytes bound = 0;

  /// For each of all the tenants: whether it is here.
  [[nodiscard]] std::vector<bool> members() const;
};

/// All that the choice of memories knows of a table or of some graphs.
struct Tenancy {
  /// From the fastest on.
  std::vector<Room> rooms;
  std::vector<Tenant> tenants;
  /// Every plan gives these claims bytes of their own, and has at least their traffic.
  std::vector<Claim> certain;
  /// Packs the members beside the room's reserved ranges, whatever its capacity.
  std::function<Layout(std::size_t room, const std::vector<bool>& is_member, const SearchOptions&)>
      pack;
  /// Whether the `bound` of such a layout holds for every plan that the options allow.
  bool are_layout_bounds_general = true;
};

[[nodiscard]] std::vector<Claim> expected_claims(const Tenancy& tenancy);

/// The memories that the claim is allowed in, and not too large for.
[[nodiscard]] MemorySet possible_rooms(const Claim& claim, std::span<const Room> rooms);

/// Numbers the times at which some boxes start. Two of them meet exactly when they share a slice.
class Slices {
 public:
  explicit Slices(std::vector<Time> starts);

  [[nodiscard]] std::size_t count() const { return starts_.size(); }
  [[nodiscard]] Time start_of(std::size_t slice) const { return starts_[slice]; }
  [[nodiscard]] Span span_of(const Box& box) const;

 private:
  std::vector<Time> starts_;
};

[[nodiscard]] Slices slices_of(std::span<const Claim> claims);

/// Which of a tenant's bytes and times count. A layout of the expected ones may not be safe.
enum class Extent : std::uint8_t { safe, expected };

/// Adds each of `order` that fits the room, at the lowest free offset. Pinned ones are only placed
/// at their pins.
void fill_room(const Tenancy& tenancy, const Room& room, std::span<const std::uint32_t> order,
               Extent extent, Layout& layout);

}  // namespace memplan
