#pragma once

#include <string>
#include <unordered_map>

#include "memplan/graph.hpp"
#include "memplan/planner.hpp"
#include "schedule/order.hpp"

namespace memplan::recompute {

/// A graph in which each run is an operator and each instance a tensor, so that the later stages
/// need not know of recomputation. It runs in its listed order.
class UnrolledGraph {
 public:
  /// `runs` are operators of the original, whose views all hold. Each reads the latest instances.
  /// An operator that only makes views is run, or run again, wherever one of those is needed.
  UnrolledGraph(const Graph& original, const Order& runs);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  /// For each of its operators, the original's.
  [[nodiscard]] const Order& runs() const { return runs_; }

  /// Gives each step and each instance in a plan of it the name that the original has.
  void restore_names(PlannedGraph& planned, memplan::Peak& peak) const;

 private:
  friend class Unroller;

  Order runs_;
  std::unordered_map<std::string, std::string> own_tensor_names_;
  Graph original_;
  Graph graph_;
};

}  // namespace memplan::recompute
