#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pack/instance.hpp"

namespace memplan {

/// An instance, indexed for exact search. It is immutable, so searches can share one.
///
/// Pins are pieces like any other, with one possible offset. The index lists each slice's pieces,
/// never the pairs that conflict.
class Puzzle {
 public:
  struct Piece {
    Span span;
    Bytes size = 0;
    Bytes alignment = 1;
    Bytes lowest = 0;
    bool is_pinned = false;
    /// Its index among the instance's items, unless it is pinned.
    std::uint32_t item = 0;
    /// The first piece that it could swap places with.
    std::uint32_t twin = 0;
  };

  /// Nothing is placed below `floor`.
  explicit Puzzle(const Instance& instance, Bytes floor = 0);

  /// What a search of the instance holds at most: an entry for each slice of each piece, and one in
  /// its undo log for each pair that conflicts. They are counted, not listed.
  [[nodiscard]] static std::uint64_t weight(const Instance& instance);

  /// In the order of their starts.
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
  [[nodiscard]] std::span<const Bytes> loads() const { return loads_; }
  [[nodiscard]] std::size_t item_count() const { return item_count_; }

  [[nodiscard]] std::span<const std::uint32_t> pieces_in(std::uint32_t slice) const {
    return {members_.data() + member_starts_[slice], members_.data() + member_starts_[slice + 1]};
  }

  /// Calls `visit` once for each piece that shares a slice with the span.
  template <class Visitor>
  void for_each_meeting(Span span, Visitor visit) const {
    for (const std::uint32_t piece : pieces_in(span.first)) visit(piece);
    for (std::uint32_t piece = first_starting_[span.first + 1]; piece < first_starting_[span.end];
         ++piece) {
      visit(piece);
    }
  }

 private:
  void index_slices();
  void find_twins();

  std::vector<Piece> pieces_;
  std::vector<Bytes> loads_;
  std::size_t item_count_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> member_starts_;
  /// For each slice, the first piece that starts in it or later.
  std::vector<std::uint32_t> first_starting_;
};

}  // namespace memplan
