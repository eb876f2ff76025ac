#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memplan/graph.hpp"
#include "memplan/plan.hpp"

namespace memplan {

/// The load options that made a graph differ from its file. Its plan's safety rests on them.
struct LoadRecord {
  TensorShapes shapes;
  std::vector<std::string> external;
  std::optional<std::vector<std::string>> in_place_ops;
  std::string signature;
  std::vector<std::string> ties = {};
  DynamicPolicy dynamic = DynamicPolicy::list;
  bool slices = false;
  std::vector<std::string> overlap_ops = {};
  OverlapUnit overlap_by = OverlapUnit::row;
  bool gaps = false;
};

/// What holds for all graphs goes in the plan's header, and the rest in each of its graphs.
void record_load_options(std::span<const Graph> graphs, detail::PlanData& plan);

}  // namespace memplan
