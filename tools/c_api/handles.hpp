#pragma once

#include <string>
#include <vector>

#include "memplan/graph.hpp"
#include "memplan/memplan.h"
#include "memplan/plan.hpp"
#include "memplan/problem.hpp"

struct memplan_error {
  /// The arrays that C borrows and a `Diagnostic` lacks.
  struct Names {
    std::vector<const char*> tensors;
    std::vector<const char*> options;
  };

  explicit memplan_error(std::vector<memplan::Diagnostic> all);
  explicit memplan_error(const memplan::Error& fault);
  explicit memplan_error(const char* text);
  memplan_error(const memplan_error&) = delete;
  memplan_error& operator=(const memplan_error&) = delete;

  std::vector<memplan::Diagnostic> diagnostics;
  std::vector<Names> names;
  std::string message;
};

struct memplan_bytes {
  std::string value;
};

struct memplan_graph {
  memplan::Graph value;
};

struct memplan_problem {
  memplan::Problem value;
};

/// One library may make it and the other read or destroy it, so it holds only plain values.
struct memplan_plan {
  /// A step's tensors as placement ids, so that C has one numbering and not two.
  struct StepIds {
    std::vector<memplan_placement_id> inputs;
    std::vector<memplan_placement_id> outputs;
    std::vector<memplan_placement_id> updates;
  };

  /// The arrays that C borrows and a `PlannedGraph` lacks. Their text is that of `value`.
  struct GraphArrays {
    memplan_placement_id first_placement = 0;
    std::vector<memplan_dim> dims;
    std::vector<memplan_dim_range> ranges;
    std::vector<memplan_named_text> derived;
    std::vector<const char*> where;
    std::vector<const char*> dynamic;
    std::vector<StepIds> steps;
    std::vector<memplan_copy> copies;
    std::vector<memplan_alias> aliases;
  };

  explicit memplan_plan(const memplan::Plan& plan);

  memplan::Plan value;
  std::vector<GraphArrays> graphs;
  std::vector<memplan_planned_memory> memories;
  std::vector<memplan_reserved_range> reserved;
  memplan_placement_id placement_count = 0;
};
