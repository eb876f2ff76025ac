#pragma once

#include <vector>

#include "lower/blocks.hpp"
#include "lower/lifetimes.hpp"
#include "lower/order_bound.hpp"
#include "memplan/problem.hpp"
#include "model/assumptions.hpp"
#include "schedule/schedule.hpp"

namespace memplan {

/// How much of what is proved about a problem holds for the schedule that it was made from.
enum class Fidelity : std::uint8_t {
  exact,      ///< No alias is optional, so every plan solves this problem.
  same_load,  ///< No other aliases have less live at once, though they may pack better.
  loose,      ///< Only `Lowered::bound` holds.
};

/// The way back from a problem's buffers to a schedule's tensors.
struct TensorMap {
  /// For each of the plan's tensors: those in the arena, and then the workspaces as they run.
  std::vector<Slot> slots;
  /// For each of the graph's tensors that is in the arena, its index in `slots` and in the plan.
  std::vector<std::uint32_t> placement_of;
  /// For each of the graph's tensors, with its views.
  std::vector<Lifetime> lifetimes;
  /// The permissions that were taken.
  std::vector<InPlace> overwrites;
  std::vector<Slice> slices;
  std::vector<Overlap> overlaps;

  [[nodiscard]] Slot slot_of(TensorId id) const { return slots[placement_of[index_of(id)]]; }
};

/// A schedule, reduced to a packing problem whose times are ticks.
struct Lowered {
  Problem problem;
  TensorMap tensors;
  OrderBound bound;
  Fidelity fidelity = Fidelity::exact;
  /// How many in-place permissions are not ruled out, and whether the output of one is smaller
  /// than its input's storage.
  std::size_t in_place_count = 0;
  bool has_shrinking_overwrite = false;
};

/// Works out lifetimes and aliases, and joins the tensors that are written in place into
/// rectangular blocks. It takes no slice and no overlap, but its bound allows for them.
[[nodiscard]] Lowered lower(const Schedule& schedule, const Assumptions& assumed);

// These two give one figure of it, for less work.

/// The peak load of its problem, as if all operators were on one stream.
[[nodiscard]] Bytes peak_load_of(const Schedule& schedule, const Assumptions& assumed);
[[nodiscard]] OrderBound bound_of(const Schedule& schedule, const Assumptions& assumed);

}  // namespace memplan
