#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "memplan/planner.hpp"

namespace memplan {

/// What another planner says of its plan as a whole.
struct PlanSettings {
  /// The planner's name.
  std::string strategy = {};
  /// The default ends with the highest tensor, rounded up to the alignment.
  std::optional<Bytes> arena_bytes = {};
  Bytes alignment = 1;
  /// The defaults are those of `plan`.
  std::optional<Aliasing> aliasing = {};
  std::optional<InputPolicy> input_policy = {};
  /// Each arena ends with its highest tensor, and `arena_bytes` is then not used.
  std::vector<Memory> memories = {};
};

/// Makes a `Plan` from another planner's offsets. Its safety is not checked: give it to `verify`.
/// It has no steps and, for a graph, no lifetimes. So an executor works out the waits between
/// streams for itself, and a report has no map to draw.
///
/// In each call, `graph` says which of the input's graphs is meant.
class PlanBuilder {
 public:
  MEMPLAN_API explicit PlanBuilder(Input input);
  MEMPLAN_API explicit PlanBuilder(const Graph& graph);

  /// A view needs its place too.
  MEMPLAN_API void place(TensorId tensor, Bytes offset, std::size_t graph = 0);
  /// By name: a tensor, a buffer, a tensor of a body, or "OPERATOR:workspace". The size is the
  /// input's unless it is given, as it must be for a workspace that holds a body.
  MEMPLAN_API void place(std::string name, Bytes offset, std::optional<Bytes> bytes = {},
                         std::size_t graph = 0);
  /// Puts a tensor that was placed in one of `PlanSettings::memories`. The default is the first.
  MEMPLAN_API void set_memory(std::string name, std::uint32_t memory, std::size_t graph = 0);
  /// As `PlannedGraph::order`. The default is the order in which the operators are listed.
  MEMPLAN_API void set_order(std::vector<std::uint32_t> order, std::size_t graph = 0);

  /// Throws `Error` for a bad alignment, an offset past the limit, or a name whose size is unknown.
  [[nodiscard]] MEMPLAN_API Plan build(const PlanSettings& settings = {}) const;

 private:
  struct Entry {
    std::string name;
    Bytes offset = 0;
    std::optional<Bytes> bytes;
  };
  struct Part {
    std::vector<Entry> entries;
    std::optional<std::vector<std::uint32_t>> order;
    std::map<std::string, std::uint32_t> memories;
  };

  Part& part(std::size_t graph);

  Input input_;
  std::vector<Part> parts_;
};

}  // namespace memplan
