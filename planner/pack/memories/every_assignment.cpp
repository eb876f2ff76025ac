#include "pack/memories/every_assignment.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace memplan {
namespace {

constexpr std::size_t most_tenants_to_exhaust = 10;
constexpr double share_of_each_packing = 0.001;
/// At an effort of 1.
constexpr double most_packings = 3'000;
constexpr double most_visits = 3'000'000;

/// It has a bit for each tenant that takes bytes.
using Subset = std::uint32_t;

class AssignmentSearch {
 public:
  AssignmentSearch(const Tenancy& tenancy, std::vector<std::size_t> sized,
                   const SearchOptions& search, Assignment& best)
      : tenancy_(tenancy),
        sized_(std::move(sized)),
        search_(search),
        best_(best),
        allowed_(tenancy.rooms.size()) {
    if (!best.shortfall) best_rank_ = best.rank(tenancy.tenants);
    for (std::size_t bit = 0; bit < sized_.size(); ++bit) {
      const MemorySet possible =
          possible_rooms(tenancy.tenants[sized_[bit]].expected, tenancy.rooms);
      for (std::size_t room = 0; room < allowed_.size(); ++room) {
        if ((possible & only_memory(room)) != 0) allowed_[room] |= Subset{1} << bit;
      }
    }
    for (Subset subset = 0; subset >> sized_.size() == 0; ++subset) {
      traffic_.push_back(subset == 0 ? 0
                                     : traffic_[subset & (subset - 1)] +
                                           tenant_at(std::countr_zero(subset)).expected.traffic);
      by_traffic_.push_back(subset);
    }
    std::ranges::stable_sort(by_traffic_, std::greater<>(),
                             [&](Subset each) { return traffic_[each]; });
  }

  void run() && {
    descend(static_cast<Subset>(traffic_.size() - 1));
    const bool is_proof = is_complete_ && tenancy_.are_layout_bounds_general;
    if (best_.shortfall) {
      if (is_proof && open_ranks_.empty())
        best_.shortfall = {all_memories(allowed_.size()), 0, true};
      return;
    }
    Traffic& traffic = best_.traffic;
    traffic.bytes = allowed_.size() > 1 ? best_rank_.front() : 0;
    if (!is_proof) return;
    const std::vector<Bytes> least =
        open_ranks_.empty() ? best_rank_ : std::min(best_rank_, std::ranges::min(open_ranks_));
    if (allowed_.size() > 1) traffic.bound = std::max(traffic.bound, least.front());
    traffic.is_optimal = least == best_rank_;
  }

 private:
  [[nodiscard]] const Tenant& tenant_at(int bit) const {
    return tenancy_.tenants[sized_[static_cast<std::size_t>(bit)]];
  }

  /// Tenants of no bytes go to the first room that they are allowed in.
  const Layout& layout_of(std::size_t room, Subset subset) {
    const auto [entry, is_new] = layouts_.try_emplace({room, subset});
    if (!is_new) return entry->second;
    std::vector<bool> is_member;
    is_member.reserve(tenancy_.tenants.size());
    for (const Tenant& tenant : tenancy_.tenants) {
      is_member.push_back(std::cmp_equal(std::countr_zero(tenant.expected.allowed), room));
    }
    for (std::size_t bit = 0; bit < sized_.size(); ++bit)
      is_member[sized_[bit]] = (subset >> bit & 1U) != 0;
    const bool is_last = room + 1 == allowed_.size();
    return entry->second =
               tenancy_.pack(room, is_member,
                             {.good_enough = is_last ? 0 : tenancy_.rooms[room].capacity,
                              .effort = share_of_each_packing * search_.effort,
                              .seed = search_.seed});
  }

  bool may_go_on() {
    is_complete_ =
        is_complete_ && static_cast<double>(layouts_.size()) < most_packings * search_.effort &&
        static_cast<double>(++visits_) < most_visits * search_.effort && search_.go_on({});
    return is_complete_;
  }

  /// The traffic of the tenants of no bytes that lie beyond the room.
  [[nodiscard]] Bytes weightless_beyond(std::size_t room) const {
    Bytes traffic = 0;
    for (const Tenant& tenant : tenancy_.tenants) {
      if (tenant.bytes() == 0 && std::cmp_greater(std::countr_zero(tenant.expected.allowed), room))
        traffic += tenant.expected.traffic;
    }
    return traffic;
  }

  /// Fills the next room from what is left. `rank_` has an entry for each room before it.
  void descend(Subset left) {
    const std::size_t room = rank_.size();
    if (room + 1 == allowed_.size()) {
      finish(left);
      return;
    }
    Subset may_wait = 0;
    for (std::size_t later = room + 1; later < allowed_.size(); ++later)
      may_wait |= allowed_[later];
    rank_.push_back(0);
    for (const Subset subset : by_traffic_) {
      if ((subset & ~(left & allowed_[room])) != 0 || (left & ~subset & ~may_wait) != 0) continue;
      rank_.back() = traffic_[left & ~subset] + weightless_beyond(room);
      if ((!best_rank_.empty() && rank_ >= best_rank_) || !may_go_on()) break;
      const Layout& layout = layout_of(room, subset);
      const Bytes capacity = tenancy_.rooms[room].capacity;
      if (layout.arena > capacity) {
        if (layout.bound <= capacity) open_ranks_.push_back(rank_);
        continue;
      }
      chosen_.push_back(&layout);
      descend(left & ~subset);
      chosen_.pop_back();
    }
    rank_.pop_back();
  }

  void finish(Subset left) {
    const Layout& layout = layout_of(rank_.size(), left);
    const Bytes capacity = tenancy_.rooms.back().capacity;
    std::vector<Bytes> rank = rank_;
    rank.push_back(layout.bound);
    if (layout.bound < layout.arena && layout.bound <= capacity) open_ranks_.push_back(rank);
    rank.back() = layout.arena;
    if (layout.arena > capacity || (!best_rank_.empty() && rank >= best_rank_)) return;
    best_rank_ = std::move(rank);
    best_.shortfall.reset();
    best_.layouts.clear();
    for (const Layout* each : chosen_) best_.layouts.push_back(*each);
    best_.layouts.push_back(layout);
  }

  const Tenancy& tenancy_;
  /// The tenant of each bit.
  std::vector<std::size_t> sized_;
  const SearchOptions& search_;
  Assignment& best_;
  /// For each room.
  std::vector<Subset> allowed_;
  /// For each subset.
  std::vector<Bytes> traffic_;
  std::vector<Subset> by_traffic_;
  std::map<std::pair<std::size_t, Subset>, Layout> layouts_;

  std::vector<const Layout*> chosen_;
  std::vector<Bytes> rank_;
  /// Empty while nothing fits.
  std::vector<Bytes> best_rank_;
  /// The least that each choice could reach whose packing was neither found nor refuted.
  std::vector<std::vector<Bytes>> open_ranks_;
  std::uint64_t visits_ = 0;
  bool is_complete_ = true;
};

}  // namespace

void improve_exhaustively(const Tenancy& tenancy, const SearchOptions& search, Assignment& best) {
  std::vector<std::size_t> sized;
  for (std::size_t i = 0; i < tenancy.tenants.size(); ++i) {
    if (tenancy.tenants[i].bytes() > 0) sized.push_back(i);
  }
  if (sized.size() <= most_tenants_to_exhaust)
    AssignmentSearch(tenancy, std::move(sized), search, best).run();
}

}  // namespace memplan
