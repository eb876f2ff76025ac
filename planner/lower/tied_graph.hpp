#pragma once

#include "lower/tie_routes.hpp"
#include "memplan/planner.hpp"
#include "model/assumptions.hpp"

namespace memplan {

/// A graph whose ties are spelt out as state, so that the later stages need not know of them. Each
/// home is a state tensor, and what lies there is a view of it. A copy is one more output of the
/// operator that it follows. A graph that uses no home is left as it is.
class TiedGraph {
 public:
  TiedGraph(const Graph& graph, const Homes& homes, const Assumptions& assumed, OrderPolicy order);

  [[nodiscard]] const Graph& original() const { return original_; }
  /// It has the same operators, at the same indices.
  [[nodiscard]] const Graph& with_state() const { return with_state_; }
  /// Where other routes might need less: the same with no copy, which bounds them all.
  [[nodiscard]] const std::optional<Graph>& relaxed() const { return relaxed_; }

  /// Turns a plan of `with_state` into one of the original, with its `tied` and its `copies`.
  void restore(PlannedGraph& planned) const;

 private:
  Graph original_;
  Graph with_state_;
  std::optional<Graph> relaxed_;
  std::vector<TieRoute> routes_;
};

}  // namespace memplan
