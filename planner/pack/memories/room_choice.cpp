#include "pack/memories/room_choice.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace memplan {
namespace {

// Parts of the effort: for packing a choice, and for each choice after the first.
constexpr double share_of_packing = 0.02;
constexpr double share_of_retry = 0.2;
constexpr int most_choices = 7;
/// The first retry holds the load lower by at most this share, and each later one by thrice as
/// much.
constexpr double first_tightening = 0.002;
/// The tries end when the value that is left out is this near that of the first choice.
constexpr double loss_worth_leaving = 0.001;

class RoomChooser {
 public:
  RoomChooser(const Tenancy& tenancy, const RoomRequest& request, const SearchOptions& search)
      : tenancy_(tenancy),
        tenants_(tenancy.tenants),
        room_(tenancy.rooms[request.room]),
        request_(request),
        search_(search),
        by_density_(ranked_by([&](std::uint32_t i) { return density_of(i); })) {}

  Layout by_size() {
    try_in_turn(
        ranked_by([&](std::uint32_t i) { return static_cast<double>(tenants_[i].bytes()); }), {});
    return finish();
  }

  RoomChoice for_value() {
    const std::vector<Claim> claims = expected_claims(tenancy_);
    Knapsack knapsack = knapsack_of(claims, room_, request_);
    Selection selection = solve_knapsack(knapsack, search_);
    const double least_loss = selection.least_loss;
    const double hope = loss_of(selection.is_chosen) * (1 + loss_worth_leaving);

    double tightening = first_tightening * static_cast<double>(room_.capacity);
    for (int tries = 1;; ++tries, tightening *= 3) {
      const Layout layout = try_members(selection.is_chosen, by_density_);
      if (layout.arena <= room_.capacity || best_loss_ <= hope || tries == most_choices ||
          !search_.go_on({}))
        break;
      tighten(layout, selection, static_cast<Bytes>(tightening) + 1, claims, knapsack);
      selection = solve_knapsack(knapsack, share_of_search(share_of_retry));
    }
    // Loads know nothing of gaps and conflict lists, and may mislead in other ways.
    if (best_loss_ > least_loss) try_in_turn(by_density_, by_density_);
    if (best_loss_ > least_loss) by_size();
    return {finish(), least_loss};
  }

 private:
  [[nodiscard]] double density_of(std::uint32_t index) const {
    const Box& box = tenants_[index].expected.box;
    const double duration = static_cast<double>(box.upper) - static_cast<double>(box.lower);
    return request_.values[index].value_or(0) / (static_cast<double>(box.end + 1) * (duration + 1));
  }

  /// The pinned tenants, the other forced ones, and then those that may come, each by falling rank.
  template <class Rank>
  [[nodiscard]] std::vector<std::uint32_t> ranked_by(Rank rank) const {
    std::vector<std::tuple<bool, bool, double, std::uint32_t>> ranks;
    for (std::uint32_t i = 0; i < tenants_.size(); ++i) {
      if (!request_.is_forced[i] && !request_.values[i]) continue;
      ranks.emplace_back(!tenants_[i].pin, !request_.is_forced[i], -rank(i), i);
    }
    std::ranges::sort(ranks);
    std::vector<std::uint32_t> order;
    order.reserve(ranks.size());
    for (const auto& each : ranks) order.push_back(std::get<std::uint32_t>(each));
    return order;
  }

  [[nodiscard]] SearchOptions share_of_search(double share) const {
    SearchOptions part = search_.with_share_of_effort(share);
    part.good_enough = room_.capacity;
    return part;
  }

  [[nodiscard]] double loss_of(const std::vector<bool>& is_member) const {
    double loss = 0;
    for (std::size_t i = 0; i < tenants_.size(); ++i)
      loss += is_member[i] ? 0 : request_.values[i].value_or(0);
    return loss;
  }

  [[nodiscard]] Bytes overflow_of(const Layout& layout, std::size_t index) const {
    const std::optional<Bytes> offset = layout.offsets[index];
    const Bytes end = offset ? *offset + tenants_[index].bytes() : 0;
    return end - std::min(end, room_.capacity);
  }

  void try_in_turn(std::span<const std::uint32_t> order, std::span<const std::uint32_t> refill) {
    Layout hoped{std::vector<std::optional<Bytes>>(tenants_.size())};
    fill_room(tenancy_, room_, order, Extent::expected, hoped);
    try_members(hoped.members(), refill);
  }

  /// Returns their packing. What fits of that, with what can be added, may become the best layout.
  Layout try_members(std::vector<bool> is_member, std::span<const std::uint32_t> refill) {
    for (std::size_t i = 0; i < tenants_.size(); ++i)
      is_member[i] = is_member[i] || request_.is_forced[i];
    Layout packed = tenancy_.pack(request_.room, is_member, share_of_search(share_of_packing));
    keep_what_fits(packed, refill);
    return packed;
  }

  void keep_what_fits(Layout layout, std::span<const std::uint32_t> refill) {
    layout.arena = room_.reserved.empty() ? 0 : room_.reserved.back().end;
    for (std::size_t i = 0; i < tenants_.size(); ++i) {
      if (overflow_of(layout, i) > 0) layout.offsets[i].reset();
      if (const std::optional<Bytes> offset = layout.offsets[i]) {
        layout.arena =
            std::max(layout.arena, align_up(*offset + tenants_[i].bytes(), room_.alignment));
      }
    }
    if (!refill.empty()) fill_room(tenancy_, room_, refill, Extent::safe, layout);
    for (std::size_t i = 0; i < tenants_.size(); ++i) {
      if (request_.is_forced[i] && !layout.offsets[i]) return;
    }
    const double loss = loss_of(layout.members());
    if (loss >= best_loss_) return;
    best_loss_ = loss;
    best_ = std::move(layout);
  }

  /// During the life of each tenant that ends too high, the load must fall below its peak there.
  void tighten(const Layout& layout, const Selection& selection, Bytes most,
               std::span<const Claim> claims, Knapsack& knapsack) const {
    const std::vector<std::int64_t> loads = knapsack.loads(selection.is_chosen);
    const Slices slices = slices_of(claims);
    for (std::size_t i = 0; i < tenants_.size(); ++i) {
      const auto overflow = static_cast<std::int64_t>(std::min(overflow_of(layout, i), most));
      if (overflow == 0) continue;
      const auto [first, end] = slices.span_of(claims[i].box);
      if (first == end) continue;
      const std::int64_t peak = std::ranges::max(std::span(loads).subspan(first, end - first));
      for (std::int64_t& capacity : std::span(knapsack.capacities).subspan(first, end - first)) {
        capacity = std::clamp<std::int64_t>(peak - overflow, 0, capacity);
      }
    }
  }

  /// If no try has held the forced tenants, they get the whole effort to themselves.
  Layout finish() {
    if (best_) return *best_;
    Layout forced = tenancy_.pack(request_.room, request_.is_forced, share_of_search(1));
    if (forced.arena <= room_.capacity) keep_what_fits(forced, by_density_);
    return best_.value_or(forced);
  }

  const Tenancy& tenancy_;
  std::span<const Tenant> tenants_;
  const Room& room_;
  const RoomRequest& request_;
  const SearchOptions& search_;
  /// By value for each byte and moment.
  std::vector<std::uint32_t> by_density_;
  std::optional<Layout> best_;
  double best_loss_ = std::numeric_limits<double>::infinity();
};

}  // namespace

Knapsack knapsack_of(std::span<const Claim> claims, const Room& room, const RoomRequest& request) {
  const Slices slices = slices_of(claims);
  Knapsack knapsack{.capacities = std::vector<std::int64_t>(slices.count())};
  for (std::size_t i = 0; i < claims.size(); ++i) {
    knapsack.items.push_back({slices.span_of(claims[i].box),
                              static_cast<std::int64_t>(claims[i].box.load(room.alignment)),
                              request.values[i].value_or(0)});
  }
  const auto free_bytes = static_cast<std::int64_t>(room.free_bytes());
  std::ranges::transform(
      knapsack.loads(request.is_forced), knapsack.capacities.begin(),
      [&](std::int64_t forced) { return std::max<std::int64_t>(free_bytes - forced, 0); });
  return knapsack;
}

Layout choose_by_size(const Tenancy& tenancy, const RoomRequest& request,
                      const SearchOptions& search) {
  return RoomChooser(tenancy, request, search).by_size();
}

RoomChoice choose_for_value(const Tenancy& tenancy, const RoomRequest& request,
                            const SearchOptions& search) {
  return RoomChooser(tenancy, request, search).for_value();
}

}  // namespace memplan
