#pragma once

#include "pack/memories/knapsack_search.hpp"
#include "pack/memories/tenants.hpp"

namespace memplan {

/// What is asked of one memory that is not the last.
struct RoomRequest {
  std::size_t room = 0;
  /// For each tenant: whether it has to go here, and what is gained if it may. Nothing is gained by
  /// one that may not.
  std::vector<bool> is_forced;
  std::vector<std::optional<double>> values;
};

/// The choice as a knapsack over these claims, one for each entry of the request.
[[nodiscard]] Knapsack knapsack_of(std::span<const Claim> claims, const Room& room,
                                   const RoomRequest& request);

struct RoomChoice {
  /// It passes the capacity only if the forced tenants do.
  Layout layout;
  /// As in `Selection`, by the expected claims.
  double least_loss = 0;
};

/// The rule of TVM and ExecuTorch: takes the tenants by falling size, each if it still fits.
[[nodiscard]] Layout choose_by_size(const Tenancy& tenancy, const RoomRequest& request,
                                    const SearchOptions& search);

/// Chooses against the load, and then packs. Where the packing ends too high, the load is held
/// lower at those times and the choice is made again. It never does worse than `choose_by_size`.
[[nodiscard]] RoomChoice choose_for_value(const Tenancy& tenancy, const RoomRequest& request,
                                          const SearchOptions& search);

}  // namespace memplan
