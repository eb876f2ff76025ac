#include "pack/memories/tenants.hpp"

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "pack/boxes/box_instance.hpp"
#include "pack/occupancy.hpp"

namespace memplan {

std::vector<bool> Layout::members() const {
  std::vector<bool> is_member;
  is_member.reserve(offsets.size());
  for (const std::optional<Bytes>& offset : offsets) is_member.push_back(offset.has_value());
  return is_member;
}

std::vector<Claim> expected_claims(const Tenancy& tenancy) {
  std::vector<Claim> claims;
  claims.reserve(tenancy.tenants.size());
  for (const Tenant& tenant : tenancy.tenants) claims.push_back(tenant.expected);
  return claims;
}

MemorySet possible_rooms(const Claim& claim, std::span<const Room> rooms) {
  MemorySet possible = claim.allowed;
  for (std::size_t i = 0; i < rooms.size(); ++i) {
    if (claim.box.end > rooms[i].free_bytes()) possible &= ~only_memory(i);
  }
  return possible;
}

Slices::Slices(std::vector<Time> starts) : starts_(std::move(starts)) {
  std::ranges::sort(starts_);
  starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
}

Span Slices::span_of(const Box& box) const {
  const auto slice_from = [&](Time time) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(starts_, time) - starts_.begin());
  };
  return box.is_empty() ? Span() : Span{slice_from(box.lower), slice_from(box.upper)};
}

Slices slices_of(std::span<const Claim> claims) {
  std::vector<Time> starts{0};
  for (const Claim& claim : claims) starts.push_back(claim.box.lower);
  return Slices(std::move(starts));
}

void fill_room(const Tenancy& tenancy, const Room& room, std::span<const std::uint32_t> order,
               Extent extent, Layout& layout) {
  const bool is_hopeful = extent == Extent::expected;
  const auto boxes_of = [&](const Tenant& tenant) {
    return is_hopeful && tenant.boxes.size() == 1 ? std::span(&tenant.expected.box, 1)
                                                  : tenant.boxes;
  };
  std::vector<Time> starts{0};
  for (const Tenant& tenant : tenancy.tenants) {
    for (const Box& box : boxes_of(tenant)) starts.push_back(box.lower);
  }
  const Slices slices(std::move(starts));
  const Span always{0, static_cast<std::uint32_t>(slices.count())};
  const auto pieces_of = [&](const Tenant& tenant) {
    std::vector<BoxInstance::Piece> pieces;
    for (const Box& box : boxes_of(tenant)) {
      if (!box.is_empty()) pieces.push_back({slices.span_of(box), box.begin, box.end});
    }
    return pieces;
  };

  Occupancy taken(always.end);
  for (const auto& [begin, end] : room.reserved) taken.take(always, begin, end - begin);
  const auto take = [&](std::size_t index, Bytes offset) {
    for (const auto& [span, begin, end] : pieces_of(tenancy.tenants[index])) {
      taken.take(span, offset + begin, end - begin);
    }
  };
  for (std::size_t i = 0; i < layout.offsets.size(); ++i) {
    if (const std::optional<Bytes> offset = layout.offsets[i]) take(i, *offset);
  }
  for (const std::uint32_t index : order) {
    const Tenant& tenant = tenancy.tenants[index];
    if (layout.offsets[index] || !(is_hopeful || tenant.is_plain)) continue;
    const Bytes offset = tenant.pin.value_or(
        lowest_fit_of(pieces_of(tenant), std::lcm(tenant.alignment, room.alignment), taken));
    const auto is_hit = [&](ByteRange range) {
      return range.begin < offset + tenant.bytes() && offset < range.end;
    };
    if (offset + tenant.bytes() > room.capacity || std::ranges::any_of(room.reserved, is_hit))
      continue;
    take(index, offset);
    layout.offsets[index] = offset;
    layout.arena = std::max(layout.arena, align_up(offset + tenant.bytes(), room.alignment));
  }
}

}  // namespace memplan
