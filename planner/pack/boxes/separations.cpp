#include "pack/boxes/separations.hpp"

#include <algorithm>
#include <tuple>

namespace memplan {
namespace {

struct OwnedPiece {
  BoxInstance::Piece piece;
  std::uint32_t member = 0;
};

/// The distances at which two boxes meet lie strictly between the two that it gives.
Separation separation_of(const OwnedPiece& first, const OwnedPiece& second, Bytes alignment) {
  const auto mask = static_cast<std::int64_t>(alignment - 1);
  const auto below = static_cast<std::int64_t>(first.piece.begin - second.piece.end);
  const auto above = static_cast<std::int64_t>(first.piece.end - second.piece.begin);
  return {first.member, second.member, below & ~mask, (above + mask) & ~mask};
}

std::vector<Separation> merged(std::vector<Separation> all) {
  std::ranges::sort(all, {}, [](const Separation& each) {
    return std::tie(each.first, each.second, each.below);
  });
  std::vector<Separation> result;
  for (const Separation& next : all) {
    Separation* const last = result.empty() ? nullptr : &result.back();
    if (last != nullptr && last->first == next.first && last->second == next.second &&
        next.below < last->above) {
      last->above = std::max(last->above, next.above);
    } else {
      result.push_back(next);
    }
  }
  return result;
}

}  // namespace

std::optional<std::vector<Separation>> find_separations(const BoxInstance& instance,
                                                        std::size_t most) {
  std::vector<OwnedPiece> pieces;
  for (std::uint32_t member = 0; member < instance.member_count(); ++member) {
    for (const BoxInstance::Piece& piece : instance.pieces(member))
      pieces.push_back({piece, member});
  }
  std::ranges::stable_sort(pieces, {},
                           [](const OwnedPiece& each) { return each.piece.span.first; });

  std::vector<Separation> all;
  std::size_t pairs = 0;
  for (auto earlier = pieces.begin(); earlier != pieces.end(); ++earlier) {
    for (auto later = earlier + 1;
         later != pieces.end() && later->piece.span.first < earlier->piece.span.end; ++later) {
      if (++pairs > most) return std::nullopt;
      if (earlier->member == later->member) continue;
      const auto [first, second] = std::ranges::minmax(*earlier, *later, {}, &OwnedPiece::member);
      all.push_back(separation_of(first, second, instance.rectangles().alignment));
    }
  }
  return merged(std::move(all));
}

}  // namespace memplan
