#pragma once

#include <functional>
#include <optional>

#include "model/assumptions.hpp"
#include "schedule/order.hpp"

namespace memplan {

/// A load that every runnable order reaches, whichever of its permitted aliases a plan takes.
/// Nothing if `order` is the only one. The lower the peak of `order`, the sooner the proof ends.
///
/// The graph has no bodies and all its views hold. `effort` scales a counted budget, and
/// `may_go_on` can end it.
[[nodiscard]] std::optional<Bytes> least_load_of_any_order(
    const Graph& graph, const Order& order, const Assumptions& options, double effort,
    const std::function<bool()>& may_go_on = nullptr);

}  // namespace memplan
