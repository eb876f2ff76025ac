#pragma once

#include <vector>

#include "lower/bodies.hpp"
#include "lower/joins.hpp"
#include "lower/tied_graph.hpp"
#include "model/memories.hpp"

// What each storage and workspace of a schedule asks of a memory. Times are half ticks: an output
// that takes over an input's bytes starts, and that input ends, in the middle of their operator.
namespace memplan {

enum class ClaimKind : std::uint8_t {
  expected,  ///< By the permissions that are safe.
  certain,   ///< Whichever permissions a plan takes, no two share a byte.
};

/// One for each of `apart`'s buffers. `tied` is given if the graph is its `with_state`. Otherwise
/// the homes of ties have no traffic.
[[nodiscard]] std::vector<Claim> claims_of(const Schedule& schedule, const Apart& apart,
                                           const FlatGraph& flat, const TiedGraph* tied,
                                           std::span<const Room> rooms, ClaimKind kind);

/// Certain claims that hold in every order: one for each operand of each operator, by itself.
[[nodiscard]] std::vector<Claim> claims_in_any_order(const Schedule& schedule, const Apart& apart,
                                                     const FlatGraph& flat,
                                                     std::span<const Room> rooms,
                                                     Aliasing aliasing);

/// The graph with no bytes, pin or permission for the buffers that are not kept.
[[nodiscard]] Graph with_only_buffers(const Schedule& schedule, const TensorMap& tensors,
                                      const std::vector<bool>& is_kept);

}  // namespace memplan
