#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memplan/plan.hpp"
#include "model/load_record.hpp"

namespace memplan {

/// What a stored graph says that a `PlannedGraph` has no room for.
struct StoredGraph {
  /// Steps that do not are sorted by the order, or else dropped.
  bool steps_follow_order = true;
  /// For each position, in a graph that lists waits but no steps to hold them.
  std::vector<std::vector<std::uint32_t>> waits;
};

/// What a `Plan` is made from.
///
/// A `Plan` promises that it is well formed: indices are in range, `steps` is empty or as long as
/// `order`, no chain of views is a loop, alignments are powers of two, and no size or offset passes
/// `max_bytes`. Whoever fills this in sees to that. It need not be safe, or even keep its tensors
/// inside the arena, so that `verify` can say what is wrong with it.
struct detail::PlanData {
  std::string strategy;
  Bytes arena_bytes = 0;
  Bytes lower_bound = 0;
  Bytes alignment = 1;
  Bytes base_alignment = 1;
  Aliasing aliasing = Aliasing::all;
  InputPolicy input_policy = InputPolicy::keep;
  OrderPolicy order = OrderPolicy::given;
  LoadRecord loaded_with;
  std::vector<PlannedGraph> graphs;
  /// Its table has gaps, which the lower bound takes no account of.
  bool ignores_gaps = false;
  std::optional<Recomputation> recomputation;
  /// No arena passes `max_memory_bytes`.
  std::vector<PlannedMemory> memories;
  std::optional<Traffic> traffic;
  std::vector<ReservedRange> reserved;
  /// What was planned, for the shapes and modules in a report. A plan's file does not hold it.
  std::vector<Graph> planned_from;

  // What a stored plan says of itself, for `verify`. Another tool's may say none of it.
  bool states_base_alignment = true;
  std::optional<std::string> status;
  /// For each of `graphs`, or empty.
  std::vector<StoredGraph> stored;

  [[nodiscard]] static const PlanData& of(const Plan& plan);
  explicit operator Plan() &&;
  explicit operator Plan() const& { return Plan(PlanData(*this)); }
  /// A plan with this header and one graph.
  [[nodiscard]] Plan with_only(PlannedGraph graph, StoredGraph as_stored = {}) const;
  [[nodiscard]] const StoredGraph& stored_graph(std::size_t graph) const;
};

/// A tensor's first goes in its placement, and the rest at the end of `other_aliases`.
void add_alias(PlannedGraph& graph, const Alias& alias);

/// Whether its executor has to skip a copy, or to write an output in order.
[[nodiscard]] bool has_slices_or_overlaps(const PlannedGraph& graph);

/// Says what a tensor is to the one whose bytes it shares, such as "a view of".
[[nodiscard]] std::string_view words_for(AliasKind kind);

/// For each position of an order, whether its operator has run before. It is empty if none has.
[[nodiscard]] std::vector<bool> find_reruns(std::span<const std::uint32_t> order);

}  // namespace memplan
