#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/boxes.hpp"
#include "pack/occupancy.hpp"

namespace memplan {

/// An instance whose buffers are rigid sets of boxes. Two may interlock, so neither need lie
/// wholly above the other.
///
/// *Members* count through the items and then the pins of the instance of enclosing rectangles.
class BoxInstance {
 public:
  /// A box, with its time compressed to the slices of all the boxes.
  struct Piece {
    Span span;
    Bytes begin = 0;
    Bytes end = 0;
  };

  /// `rectangles` is the instance of a problem that has boxes.
  BoxInstance(const Problem& problem, Instance rectangles);

  [[nodiscard]] const Instance& rectangles() const { return rectangles_; }
  [[nodiscard]] std::uint32_t member_count() const {
    return static_cast<std::uint32_t>(starts_.size() - 1);
  }
  [[nodiscard]] const Item& item(std::uint32_t member) const;
  [[nodiscard]] std::optional<Bytes> pin(std::uint32_t member) const;
  [[nodiscard]] std::span<const Piece> pieces(std::uint32_t member) const {
    return std::span(pieces_).subspan(starts_[member], starts_[member + 1] - starts_[member]);
  }

  [[nodiscard]] Bytes peak_load() const { return peak_load_; }
  [[nodiscard]] Time peak_time() const { return peak_time_; }
  [[nodiscard]] Bytes lower_bound() const { return lower_bound_; }

  /// Two pins whose boxes meet.
  [[nodiscard]] std::optional<Error> find_pin_collision() const;
  /// Whether the pins would also miss each other as rectangles.
  [[nodiscard]] bool packs_as_rectangles() const { return packs_as_rectangles_; }

  /// Puts each item in turn at the lowest offset where all its boxes are free. Adds the work to
  /// `steps`.
  [[nodiscard]] Packing first_fit(std::span<const std::uint32_t> order, std::uint64_t& steps) const;

 private:
  Problem problem_;
  Instance rectangles_;
  bool packs_as_rectangles_;
  std::vector<Piece> pieces_;
  /// For each member, where its pieces start.
  std::vector<std::size_t> starts_;
  std::uint32_t slice_count_ = 0;
  Bytes peak_load_ = 0;
  Time peak_time_ = 0;
  Bytes lower_bound_ = 0;
};

/// The lowest aligned offset at which all the pieces are free.
[[nodiscard]] Bytes lowest_fit_of(std::span<const BoxInstance::Piece> pieces, Bytes alignment,
                                  Occupancy& taken);

}  // namespace memplan
