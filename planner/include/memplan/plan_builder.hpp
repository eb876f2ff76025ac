#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "memplan/planner.hpp"

namespace memplan {

/// The settings that apply to the whole of another planner's plan.
struct PlanSettings {
  /// The planner's name.
  std::string strategy = {};
  /// The default is the end of the highest tensor, rounded up to the alignment.
  std::optional<Bytes> arena_bytes = {};
  Bytes alignment = 1;
  /// The defaults are those of `plan`.
  std::optional<Aliasing> aliasing = {};
  std::optional<InputPolicy> input_policy = {};
  /// With memories, each arena ends with its highest tensor, and `arena_bytes` is not used.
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

  /// Gives a tensor its offset. Views must be placed too.
  MEMPLAN_API void place(TensorId tensor, Bytes offset, std::size_t graph = 0);
  /// Places a tensor, a buffer, a tensor of a body, or "OPERATOR:workspace" by its name. `bytes`
  /// defaults to the size in the input, and is required for a workspace that holds a body.
  MEMPLAN_API void place(std::string name, Bytes offset, std::optional<Bytes> bytes = {},
                         std::size_t graph = 0);
  /// Says which of `PlanSettings::memories` a placed tensor lies in. The default is the first.
  MEMPLAN_API void set_memory(std::string name, std::uint32_t memory, std::size_t graph = 0);
  /// Gives the operators' indices in the order that they run. The default is the listed order.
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
