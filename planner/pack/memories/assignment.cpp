#include "pack/memories/assignment.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "model/addresses.hpp"
#include "pack/memories/every_assignment.hpp"
#include "pack/memories/room_bounds.hpp"
#include "pack/memories/room_choice.hpp"

namespace memplan {
namespace {

// After a shortfall, the tenants that crowd that memory are worth more to the faster ones. That
// bonus costs traffic, so it starts small and grows with the cube of the round.
constexpr double usual_retries = 20;
constexpr double most_retries = 200;
constexpr double first_bonus = 0.1;
constexpr double share_of_each_round = 0.1;
/// It gains no traffic, and `fit_dim` pays for it at every value that it tries.
constexpr double share_of_shrinking = 0.05;

RoomRequest request_for(std::size_t room, std::span<const Claim> claims,
                        std::span<const Room> rooms) {
  RoomRequest request{room};
  for (const Claim& claim : claims) {
    const MemorySet onward = possible_rooms(claim, rooms) >> room;
    request.is_forced.push_back(onward == 1 || (claim.box.end == 0 && (onward & 1U) != 0));
    const bool may_come = (onward & 1U) != 0 && !request.is_forced.back();
    request.values.push_back(may_come ? std::optional(static_cast<double>(claim.traffic))
                                      : std::nullopt);
  }
  return request;
}

class Assigner {
 public:
  Assigner(const Tenancy& tenancy, bool searches, const SearchOptions& search)
      : tenancy_(tenancy),
        rooms_(tenancy.rooms),
        searches_(searches),
        search_(search),
        claims_(expected_claims(tenancy)),
        bonuses_(claims_.size()) {}

  Assignment assign() && {
    if (const std::optional<Shortfall> certain = find_certain_shortfall(tenancy_))
      return {{}, certain};
    Assignment best = fill_in_turn(search_);
    if (searches_ && best.shortfall && !best.shortfall->is_proved) best = make_room(best);
    if (!best.shortfall) describe_traffic(best);
    const bool is_settled = best.shortfall ? best.shortfall->is_proved : best.traffic.is_optimal;
    if (searches_ && search_.may_search() && !is_settled)
      improve_exhaustively(tenancy_, search_, best);
    if (best.shortfall) best.layouts.clear();
    for (std::size_t room = 0; searches_ && room + 1 < best.layouts.size(); ++room) {
      if (!is_contested(room, best)) shrink(room, best.layouts[room]);
    }
    return best;
  }

 private:
  /// Whether a tenant that could have lain in this room went to a slower one.
  [[nodiscard]] bool is_contested(std::size_t room, const Assignment& assignment) const {
    for (const Layout& slower : std::span(assignment.layouts).subspan(room + 1)) {
      for (std::size_t i = 0; i < claims_.size(); ++i) {
        if (slower.offsets[i] && (possible_rooms(claims_[i], rooms_) & only_memory(room)) != 0)
          return true;
      }
    }
    return false;
  }

  /// Filling a room stops at the first packing that fits, which may be far from the smallest.
  void shrink(std::size_t room, Layout& layout) const {
    if (layout.arena <= layout.bound) return;
    Layout tight =
        tenancy_.pack(room, layout.members(), search_.with_share_of_effort(share_of_shrinking));
    if (tight.arena < layout.arena) layout = std::move(tight);
  }

  /// Returns the first assignment that fits or, if none does, the one that came closest.
  Assignment make_room(Assignment latest) {
    const auto excess_of = [&](const Assignment& failed) {
      return failed.layouts.back().arena - rooms_[failed.layouts.size() - 1].capacity;
    };
    const double rounds =
        search_.deadline ? most_retries
                         : std::clamp(usual_retries * search_.effort, usual_retries, most_retries);
    const SearchOptions brief = search_.with_share_of_effort(share_of_each_round);
    Assignment closest = latest;
    for (int round = 1; round <= rounds && search_.go_on({}); ++round) {
      if (!relieve(latest, first_bonus * round * round * round)) break;
      latest = fill_in_turn(brief);
      if (!latest.shortfall || latest.shortfall->is_proved) return latest;
      if (excess_of(latest) < excess_of(closest)) closest = latest;
    }
    return closest;
  }

  /// With a shortfall, the last of its layouts is the one that is too large.
  Assignment fill_in_turn(const SearchOptions& search) {
    Assignment assignment;
    std::vector<Claim> waiting = claims_;
    for (std::size_t room = 0; room < rooms_.size(); ++room) {
      RoomRequest request = request_for(room, waiting, rooms_);
      const Layout& layout = assignment.layouts.emplace_back(fill(request, search));
      if (layout.arena > rooms_[room].capacity) {
        const bool is_proved =
            room == 0 && tenancy_.are_layout_bounds_general && layout.bound > rooms_[room].capacity;
        assignment.shortfall = {only_memory(room), is_proved ? layout.bound : layout.arena,
                                is_proved};
        break;
      }
      for (std::size_t i = 0; i < waiting.size(); ++i) {
        if (layout.offsets[i]) waiting[i].allowed = 0;
      }
    }
    return assignment;
  }

  Layout fill(RoomRequest& request, const SearchOptions& search) {
    if (request.room + 1 == rooms_.size())
      return tenancy_.pack(request.room, request.is_forced, search);
    if (!searches_) return choose_by_size(tenancy_, request, search);
    for (std::size_t i = 0; i < bonuses_.size(); ++i) {
      if (std::optional<double>& value = request.values[i]) *value += bonuses_[i];
    }
    RoomChoice choice = choose_for_value(tenancy_, request, search);
    // The first choice has no bonuses, so it may serve as the bound.
    if (!least_loss_ && claims_ == tenancy_.certain) least_loss_ = choice.least_loss;
    return std::move(choice.layout);
  }

  /// Gives a bonus to what is live beside a tenant that ends too high. Says whether any could move.
  bool relieve(const Assignment& failed, double rate) {
    const std::size_t room = failed.layouts.size() - 1;
    const Layout& layout = failed.layouts.back();
    const Slices slices = slices_of(claims_);
    Knapsack held{.capacities = std::vector<std::int64_t>(slices.count())};
    for (const Claim& claim : claims_)
      held.items.push_back({slices.span_of(claim.box), static_cast<std::int64_t>(claim.box.end)});
    const std::vector<std::int64_t> loads = held.loads(layout.members());
    const auto excess = static_cast<std::int64_t>(layout.arena - rooms_[room].capacity);
    const std::int64_t crowded_above = std::ranges::max(loads) - excess;
    std::vector<std::size_t> crowded_before{0};
    for (const std::int64_t load : loads)
      crowded_before.push_back(crowded_before.back() + (load > crowded_above ? 1 : 0));

    bool may_help = false;
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      const auto& [span, size, value] = held.items[i];
      // What already lies in a faster memory must be worth as much, if it could have come here.
      const bool has_choice = std::popcount(claims_[i].allowed & all_memories(room + 1)) > 1;
      const bool ends_here = possible_rooms(claims_[i], rooms_) >> room == 1;
      if (!has_choice || !ends_here || crowded_before[span.first] == crowded_before[span.end])
        continue;
      bonuses_[i] += rate * static_cast<double>(size);
      may_help = true;
    }
    return may_help;
  }

  void describe_traffic(Assignment& assignment) const {
    const std::vector<Bytes> rank = assignment.rank(tenancy_.tenants);
    Traffic& traffic = assignment.traffic;
    traffic.bytes = rooms_.size() > 1 ? rank.front() : 0;
    traffic.bound = traffic_bound();
    traffic.is_optimal = traffic.bytes == traffic.bound &&
                         rank.back() <= least_last_arena(tenancy_, assignment.layouts);
    for (std::size_t room = 1; room + 1 < rooms_.size(); ++room) {
      traffic.is_optimal = traffic.is_optimal && rank[room] == traffic_kept_beyond(tenancy_, room);
    }
  }

  [[nodiscard]] Bytes traffic_bound() const {
    const std::span<const Claim> certain = tenancy_.certain;
    const double loss =
        least_loss_ ? *least_loss_
                    : solve_knapsack(
                          knapsack_of(certain, rooms_[0], request_for(0, certain, rooms_)), search_)
                          .least_loss;
    // Any sum of traffic is a multiple of this. Past 2^53, a double may have rounded a sum up.
    Bytes unit = 0;
    for (const Claim& claim : certain) unit = std::gcd(unit, claim.traffic);
    const auto whole_loss = static_cast<Bytes>(loss < 0x1p53 ? std::ceil(loss) : loss * (1 - 1e-6));
    return traffic_kept_beyond(tenancy_, 0) + align_up(whole_loss, std::max<Bytes>(unit, 1));
  }

  const Tenancy& tenancy_;
  std::span<const Room> rooms_;
  bool searches_;
  const SearchOptions& search_;
  /// The tenants' expected ones.
  std::vector<Claim> claims_;
  std::vector<double> bonuses_;
  std::optional<double> least_loss_;
};

}  // namespace

std::vector<Bytes> Assignment::rank(std::span<const Tenant> tenants) const {
  std::vector<Bytes> rank;
  Bytes outside = 0;
  for (const Tenant& tenant : tenants) outside += tenant.expected.traffic;
  for (const Layout& layout : layouts) {
    for (std::size_t i = 0; i < tenants.size(); ++i)
      outside -= layout.offsets[i] ? tenants[i].expected.traffic : 0;
    rank.push_back(outside);
  }
  rank.back() = layouts.back().arena;
  return rank;
}

Bytes Assignment::total_arena() const {
  Bytes total = 0;
  for (const Layout& layout : layouts) total += layout.arena;
  return total;
}

Bytes Assignment::address_of_tenant(std::size_t tenant) const {
  for (std::size_t room = 0; room < layouts.size(); ++room) {
    if (const std::optional<Bytes> offset = layouts[room].offsets[tenant])
      return address_of(room, *offset);
  }
  return 0;
}

Assignment assign_memories(const Tenancy& tenancy, bool searches, const SearchOptions& search) {
  return Assigner(tenancy, searches, search).assign();
}

}  // namespace memplan
