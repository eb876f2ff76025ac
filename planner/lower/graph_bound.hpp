#pragma once

#include "model/assumptions.hpp"

// Bounds on a graph that may have bodies, without packing anything.
namespace memplan {

/// The graph with each body as a workspace of that body's lower bound, and with the views that
/// hold. Whatever bounds its arena bounds the graph's.
[[nodiscard]] Graph with_least_workspaces(const Graph& graph, const Assumptions& assumed);

/// The graph with no slice or overlap, and with no bytes for any output that might take one. The
/// bounds that know nothing of those hold for this.
[[nodiscard]] Graph without_shaped_outputs(const Graph& graph);

/// Rounded up. Where `without_shaped_outputs` leaves little, this may be the better bound.
[[nodiscard]] Bytes largest_storage(const Graph& graph, const Assumptions& assumed);

/// What the graph needs in its given order.
[[nodiscard]] Bytes lower_bound_of(const Graph& graph, const Assumptions& assumed);

}  // namespace memplan
