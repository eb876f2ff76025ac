#include "pack/boxes/box_instance.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "model/problem_data.hpp"
#include "pack/occupancy.hpp"

namespace memplan {

// Each piece in turn lifts the offset, until all of them leave it alone.
Bytes lowest_fit_of(std::span<const BoxInstance::Piece> pieces, Bytes alignment, Occupancy& taken) {
  Bytes offset = 0;
  for (std::size_t next = 0, settled = 0; settled < pieces.size();
       next = (next + 1) % pieces.size()) {
    const BoxInstance::Piece& piece = pieces[next];
    const Bytes fit =
        taken.lowest_fit({piece.span, piece.end - piece.begin}, offset + piece.begin) - piece.begin;
    settled = fit == offset ? settled + 1 : 0;
    offset = align_up(fit, alignment);
  }
  return offset;
}

BoxInstance::BoxInstance(const Problem& problem, Instance rectangles)
    : problem_(problem),
      rectangles_(std::move(rectangles)),
      packs_as_rectangles_(!memplan::find_pin_collision(problem, rectangles_.pins)),
      starts_(rectangles_.items.size() + rectangles_.pins.size() + 1),
      lower_bound_(rectangles_.least_arena) {
  const Bytes alignment = rectangles_.alignment;
  std::vector<Item> as_items;
  for (std::uint32_t member = 0; member < member_count(); ++member) {
    for (const Box& box : detail::ProblemData::of(problem).boxes[item(member).buffer]) {
      as_items.push_back({{},
                          box.load(alignment),
                          1,
                          box.lower,
                          box.upper,
                          static_cast<std::uint32_t>(pieces_.size())});
      pieces_.push_back({{}, box.begin, box.end});
    }
    starts_[member + 1] = pieces_.size();
    lower_bound_ = std::max(lower_bound_, item(member).size);
  }
  // If nothing can start in the padding, counting it lets a solid stack be one range.
  if (std::ranges::all_of(pieces_,
                          [&](const Piece& piece) { return piece.begin % alignment == 0; })) {
    for (Piece& piece : pieces_) piece.end = align_up(piece.end, alignment);
  }

  std::ranges::stable_sort(as_items, {}, &Item::lower);
  const Instance of_boxes = make_instance(std::move(as_items), {});
  for (const Item& box : of_boxes.items) pieces_[box.buffer].span = box.span;
  slice_count_ = static_cast<std::uint32_t>(of_boxes.loads.size());
  peak_load_ = of_boxes.peak_load;
  peak_time_ = of_boxes.peak_time;
  lower_bound_ = std::max(lower_bound_, peak_load_);
}

const Item& BoxInstance::item(std::uint32_t member) const {
  const std::size_t item_count = rectangles_.items.size();
  return member < item_count ? rectangles_.items[member]
                             : rectangles_.pins[member - item_count].item;
}

std::optional<Bytes> BoxInstance::pin(std::uint32_t member) const {
  if (member < rectangles_.items.size()) return std::nullopt;
  return rectangles_.pins[member - rectangles_.items.size()].offset;
}

std::optional<Error> BoxInstance::find_pin_collision() const {
  if (packs_as_rectangles_) return std::nullopt;
  std::vector<Box> boxes;
  std::vector<const Pin*> owners;
  for (const Pin& pin : rectangles_.pins) {
    for (const Box& box : detail::ProblemData::of(problem_).boxes[pin.item.buffer]) {
      boxes.push_back(box.lifted(pin.offset));
      owners.push_back(&pin);
    }
  }
  const auto met = find_meeting(boxes);
  if (!met) return std::nullopt;
  return pin_collision_of(problem_, *owners[met->first], *owners[met->second]);
}

Packing BoxInstance::first_fit(std::span<const std::uint32_t> order, std::uint64_t& steps) const {
  Occupancy taken(slice_count_);
  const auto take = [&](std::uint32_t member, Bytes offset) {
    for (const Piece& piece : pieces(member))
      taken.take(piece.span, offset + piece.begin, piece.end - piece.begin);
  };
  auto pinned = static_cast<std::uint32_t>(order.size());
  for (const Pin& pin : rectangles_.pins) take(pinned++, pin.offset);

  Packing packing{.offsets = std::vector<Bytes>(order.size())};
  for (const std::uint32_t index : order) {
    packing.offsets[index] =
        lowest_fit_of(pieces(index), std::max(item(index).alignment, rectangles_.alignment), taken);
    take(index, packing.offsets[index]);
  }
  packing.arena = arena_of(rectangles_, packing.offsets);
  constexpr std::uint64_t steps_per_piece = 500;
  steps += (4 * taken.steps()) + (steps_per_piece * (pieces_.size() + 1));
  return packing;
}

}  // namespace memplan
