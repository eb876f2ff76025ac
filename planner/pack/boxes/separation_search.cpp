#include "pack/boxes/separation_search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"

namespace memplan {
namespace {

constexpr std::uint64_t steps_per_revision = 5;
constexpr std::uint64_t steps_per_queuing = 50;
constexpr std::uint64_t first_failures = 20;

}  // namespace

SeparationSearch::SeparationSearch(const BoxInstance& instance, std::vector<Separation> separations,
                                   std::uint64_t seed)
    : instance_(instance),
      separations_(std::move(separations)),
      random_(seed),
      members_(instance.member_count()) {
  for (std::uint32_t i = 0; i < separations_.size(); ++i) {
    const auto& [first, second, below, above] = separations_[i];
    members_[first].separations.push_back(i);
    members_[second].separations.push_back(i);
    granularity_ = std::gcd(granularity_, static_cast<Bytes>(std::gcd(below, above)));
  }
  for (std::uint32_t member = 0; member < members_.size(); ++member) {
    const Item& item = instance.item(member);
    granularity_ = std::gcd(std::gcd(granularity_, item.size), instance.pin(member).value_or(0));
    if (item.alignment > 1) granularity_ = std::gcd(granularity_, item.alignment);
  }
}

SeparationSearch::Result SeparationSearch::solve(Bytes capacity, const Packing& guide,
                                                 std::uint64_t steps) {
  steps_ = 0;
  most_steps_ = steps;
  std::vector<Bytes> guiding = guide.offsets;
  for (const Pin& pin : instance_.rectangles().pins) guiding.push_back(pin.offset);

  Descent descent = Descent::given_up;
  for (std::uint64_t failures = first_failures; descent == Descent::given_up && steps_ < steps;
       failures += failures / 4) {
    const bool is_guided = restarts_++ % 2 == 0;
    if (start(capacity)) {
      descent = descend(std::span(guiding).first(is_guided ? guiding.size() : 0), failures);
    } else if (steps_ < steps) {
      descent = Descent::refuted;
    }
  }
  Result result{.is_refuted = descent == Descent::refuted, .steps = steps_};
  if (descent != Descent::solved) return result;
  Packing& packing = result.packing.emplace();
  for (std::size_t i = 0; i < guide.offsets.size(); ++i)
    packing.offsets.push_back(static_cast<Bytes>(members_[i].least));
  packing.arena = arena_of(instance_.rectangles(), packing.offsets);
  return result;
}

bool SeparationSearch::start(Bytes capacity) {
  sides_.assign(separations_.size(), Side::open);
  is_queued_.assign(separations_.size(), false);
  broken_ = {};
  changes_.clear();
  for (std::uint32_t i = 0; i < members_.size(); ++i) {
    const Item& item = instance_.item(i);
    const Bytes most = (capacity - item.size) / item.alignment * item.alignment;
    members_[i].least = static_cast<Offset>(instance_.pin(i).value_or(0));
    members_[i].most = static_cast<Offset>(instance_.pin(i).value_or(most));
    mark_pending(i);
  }
  steps_ += steps_per_queuing * (members_.size() + 1);
  return propagate();
}

SeparationSearch::Descent SeparationSearch::descend(std::span<const Bytes> guide,
                                                    std::uint64_t most_failures) {
  std::vector<Decision> decisions;
  while (const std::optional<std::uint32_t> broken = next_broken()) {
    const Side side = first_side(separations_[*broken], guide);
    decisions.push_back(
        {changes_.size(), *broken, side == Side::above ? Side::below : Side::above});
    for (bool holds = settle(*broken, side); !holds;) {
      // A propagation that runs out of steps looks like a failure.
      if (steps_ >= most_steps_) return Descent::given_up;
      while (!decisions.empty() && decisions.back().other == Side::open) decisions.pop_back();
      if (decisions.empty()) return Descent::refuted;
      if (most_failures-- == 0) return Descent::given_up;
      Decision& last = decisions.back();
      undo(last.changes);
      holds = settle(last.separation, std::exchange(last.other, Side::open));
    }
  }
  return Descent::solved;
}

bool SeparationSearch::is_broken(std::uint32_t separation) const {
  const auto& [first, second, below, above] = separations_[separation];
  const Offset distance = members_[second].least - members_[first].least;
  return below < distance && distance < above;
}

std::optional<std::uint32_t> SeparationSearch::next_broken() {
  while (!broken_.empty()) {
    const std::uint32_t separation = broken_.top().second;
    broken_.pop();
    is_queued_[separation] = false;
    changes_.push_back({Change::Kind::dequeued, separation, 0});
    if (is_broken(separation)) return separation;
  }
  return std::nullopt;
}

/// Without a guide it is the side that leaves more room.
SeparationSearch::Side SeparationSearch::first_side(const Separation& separation,
                                                    std::span<const Bytes> guide) {
  const auto& [first, second, below, above] = separation;
  if (!guide.empty())
    return static_cast<Offset>(guide[second] - guide[first]) >= above ? Side::above : Side::below;
  const Offset room_above = members_[second].most - members_[first].least - above;
  const Offset room_below = members_[first].most - members_[second].least + below;
  const bool goes_above =
      room_above == room_below ? random_.below(2) == 0 : room_above > room_below;
  return goes_above ? Side::above : Side::below;
}

bool SeparationSearch::settle(std::uint32_t separation, Side side) {
  changes_.push_back({Change::Kind::side, separation, 0});
  sides_[separation] = side;
  // Both sides of an open separation are possible, so this cannot fail yet.
  static_cast<void>(revise(separation));
  return propagate();
}

bool SeparationSearch::propagate() {
  bool holds = true;
  while (!pending_.empty()) {
    Member& member = members_[pending_.front()];
    pending_.pop_front();
    member.is_pending = false;
    holds = holds && steps_ < most_steps_;
    if (!holds) continue;
    steps_ += steps_per_revision * (member.separations.size() + 1);
    const auto failed = std::ranges::find_if_not(member.separations,
                                                 [&](std::uint32_t each) { return revise(each); });
    if (failed == member.separations.end()) continue;
    holds = false;
    ++members_[separations_[*failed].first].weight;
    ++members_[separations_[*failed].second].weight;
  }
  for (const std::uint32_t member : std::exchange(raised_, {})) members_[member].depth = 0;
  return holds;
}

bool SeparationSearch::revise(std::uint32_t separation) {
  const auto& [first, second, below, above] = separations_[separation];
  Side& side = sides_[separation];
  if (side == Side::open) {
    const bool may_be_above = members_[second].most - members_[first].least >= above;
    const bool may_be_below = members_[second].least - members_[first].most <= below;
    if (may_be_above && may_be_below) {
      if (is_broken(separation)) enqueue(separation);
      return true;
    }
    changes_.push_back({Change::Kind::side, separation, 0});
    side = may_be_above ? Side::above : Side::below;
  }
  return side == Side::above ? keep_apart(first, second, above) : keep_apart(second, first, -below);
}

bool SeparationSearch::keep_apart(std::uint32_t low, std::uint32_t high, Offset distance) {
  Member& lower = members_[low];
  Member& upper = members_[high];
  const Offset least = lower.least + distance;
  if (least > upper.most) return false;
  if (least > upper.least) {
    changes_.push_back({Change::Kind::least, high, upper.least});
    upper.least =
        static_cast<Offset>(align_up(static_cast<Bytes>(least), instance_.item(high).alignment));
    if (upper.depth == 0) raised_.push_back(high);
    upper.depth = upper.least == least ? lower.depth + 1 : 0;
    mark_pending(high);
    // So long a chain has a circle, which would go on raising itself up to the capacity.
    if (upper.depth > members_.size()) return false;
  }
  if (const Offset most = upper.most - distance; most < lower.most) {
    changes_.push_back({Change::Kind::most, low, lower.most});
    const auto alignment = static_cast<Offset>(instance_.item(low).alignment);
    lower.most = alignment == 1 ? most : most / alignment * alignment;
    mark_pending(low);
  }
  return true;
}

void SeparationSearch::mark_pending(std::uint32_t member) {
  if (!std::exchange(members_[member].is_pending, true)) pending_.push_back(member);
}

/// Small members fit around large ones, so they wait.
void SeparationSearch::enqueue(std::uint32_t separation) {
  if (is_queued_[separation]) return;
  is_queued_[separation] = true;
  const auto& [first, second, below, above] = separations_[separation];
  const Bytes smaller = std::min(instance_.item(first).size, instance_.item(second).size);
  broken_.emplace((members_[first].weight + members_[second].weight) * static_cast<double>(smaller),
                  separation);
  steps_ += steps_per_queuing;
}

void SeparationSearch::undo(std::size_t changes) {
  for (; changes_.size() > changes; changes_.pop_back()) {
    const auto [kind, index, before] = changes_.back();
    if (kind == Change::Kind::least) members_[index].least = before;
    if (kind == Change::Kind::most) members_[index].most = before;
    if (kind == Change::Kind::side) sides_[index] = Side::open;
    if (kind == Change::Kind::dequeued) enqueue(index);
  }
}

}  // namespace memplan
