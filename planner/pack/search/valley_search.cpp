#include "pack/search/valley_search.hpp"

#include <algorithm>
#include <bit>

namespace memplan {
namespace {

constexpr std::uint64_t failures_per_restart = 50;
constexpr std::uint64_t repeats_of_each_term = 4;
constexpr float weight_decay = 0.97F;
constexpr float gain_per_fit = 3;

/// 1, 1, 2, 1, 1, 2, 4, ... from position 1. It grows without end, so the search is complete.
std::uint64_t luby(std::uint64_t position) {
  while (!std::has_single_bit(position + 1)) position -= std::bit_floor(position) - 1;
  return (position + 1) / 2;
}

/// About log-normal with a deviation of 0.2, using no function that differs between machines.
float noise(Random& random) {
  double factor = 1;
  for (int i = 0; i < 3; ++i) factor *= 0.8 + (0.4 * random.fraction());
  return static_cast<float>(factor);
}

}  // namespace

ValleySearch::ValleySearch(const Puzzle& puzzle, std::uint64_t seed, Preference preference)
    : puzzle_(puzzle),
      board_(puzzle),
      random_(seed),
      preference_(preference),
      weights_(puzzle.loads().size(), 1),
      priorities_(puzzle.pieces().size()) {}

Answer ValleySearch::search(Bytes capacity, std::uint64_t steps) {
  const std::uint64_t limit = this->steps() + steps;
  if (capacity_ != capacity) {
    capacity_.reset();
    if (board_.reset(capacity)) return Answer::refuted;
    capacity_ = capacity;
    restarts_ = 0;
    failures_left_ = 0;
  }
  while (this->steps() < limit) {
    if (failures_left_ == 0) restart();
    const std::optional<std::uint32_t> valley = choose_valley();
    if (!valley) return Answer::found;
    if (!recover(board_.place(choose_piece(*valley)))) {
      capacity_.reset();
      return Answer::refuted;
    }
  }
  return Answer::unknown;
}

Packing ValleySearch::packing() const {
  Packing packing{.offsets = std::vector<Bytes>(puzzle_.item_count())};
  for (std::uint32_t i = 0; i < puzzle_.pieces().size(); ++i) {
    const Puzzle::Piece& piece = puzzle_.pieces()[i];
    if (!piece.is_pinned) packing.offsets[piece.item] = board_.offset(i);
    packing.arena = std::max(packing.arena, board_.offset(i) + piece.size);
  }
  return packing;
}

void ValleySearch::restart() {
  board_.restart();
  failures_left_ = failures_per_restart * luby((restarts_ / repeats_of_each_term) + 1);
  // Some puzzles yield only to a strictly bottom-up order.
  takes_lowest_valley_ = restarts_ % 3 == 2;
  ++restarts_;
  for (float& weight : weights_) weight = 1 + ((weight - 1) * weight_decay);
  for (std::size_t i = 0; i < priorities_.size(); ++i) {
    const Span span = puzzle_.pieces()[i].span;
    priorities_[i] = static_cast<float>(span.end - span.first) * noise(random_);
  }
}

std::optional<std::uint32_t> ValleySearch::choose_valley() {
  const std::span<const Board::Slice> slices = board_.slices();
  constexpr std::uint64_t overhead = 100;
  steps_ += slices.size() + overhead;
  std::optional<std::uint32_t> best;
  float best_score = 0;
  Bytes best_floor = Board::placed;

  // A slice is a valley when its lowest pieces keep within its flat stretch of floor.
  for (Span flat; flat.end < slices.size();) {
    flat.first = flat.end;
    const Bytes floor = slices[flat.first].floor;
    while (flat.end < slices.size() && slices[flat.end].floor == floor) ++flat.end;
    if (floor == Board::placed || (takes_lowest_valley_ && floor > best_floor)) continue;
    for (std::uint32_t i = flat.first; i < flat.end; ++i) {
      if (slices[i].reach.first < flat.first || slices[i].reach.end > flat.end) continue;
      const float score = slices[i].freedom / weights_[i];
      if (!best || score < best_score || (takes_lowest_valley_ && floor < best_floor)) {
        best = i;
        best_score = score;
        best_floor = floor;
      }
    }
  }
  return best;
}

std::uint32_t ValleySearch::choose_piece(std::uint32_t valley) const {
  const Bytes floor = board_.slices()[valley].floor;
  return std::ranges::max(puzzle_.pieces_in(valley), {}, [&](std::uint32_t piece) {
    if (board_.low(piece) != floor) return 0.0F;
    return priorities_[piece] * (preference_ == Preference::snug ? snugness(piece, floor) : 1);
  });
}

/// Each end of the piece gains if it touches a higher floor, and again if its top is level with it.
float ValleySearch::snugness(std::uint32_t piece, Bytes floor) const {
  const std::span<const Board::Slice> slices = board_.slices();
  const Puzzle::Piece& laid = puzzle_.pieces()[piece];
  const auto gain_beside = [&](std::uint32_t slice) {
    if (slices[slice].floor == floor + laid.size) return gain_per_fit * gain_per_fit;
    return slices[slice].floor > floor ? gain_per_fit : 1;
  };
  return (laid.span.first > 0 ? gain_beside(laid.span.first - 1) : 1) *
         (laid.span.end < slices.size() ? gain_beside(laid.span.end) : 1);
}

bool ValleySearch::recover(std::optional<Board::Failure> failure) {
  for (; failure; failure = board_.backjump()) {
    if (failure->slice) weights_[*failure->slice] += 1;
    if (failures_left_ > 0) --failures_left_;
    if (!board_.blame_a_decision()) return false;
  }
  return true;
}

}  // namespace memplan
