#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "memplan/plan.hpp"
#include "model/access_script.hpp"

namespace memplan {

/// The state of all of a plan's graphs. Tensors of one name and offset share a home, which is as
/// large as the largest of them.
class KeptState {
 public:
  explicit KeptState(const Plan& plan);

  [[nodiscard]] std::size_t home_count() const { return homes_.size(); }

  /// The graph with every home appended to its tensors.
  [[nodiscard]] PlannedGraph with_homes(PlannedGraph graph) const;

  /// Turns a script of `graph` into one of `with_homes(graph)` that ends by checking every home.
  /// Only the first script to pass through here writes them.
  [[nodiscard]] Script keep_through(const PlannedGraph& graph, Script script);

 private:
  struct Home {
    Placement place;
    /// Describes the first graph that needs all of it.
    std::string graph;
  };

  std::vector<Home> homes_;
  std::map<std::pair<std::string, Bytes>, std::uint32_t> by_name_and_offset_;
  bool is_written_ = false;
};

/// The graph, with the home of each tie that only other graphs have as a tensor that it must spare.
[[nodiscard]] PlannedGraph with_absent_ties(const Plan& plan, PlannedGraph graph);

}  // namespace memplan
