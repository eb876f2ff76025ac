#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "memplan/plan.hpp"

namespace memplan {

enum class Access : std::uint8_t { write, check };

enum class Moment : std::uint8_t {
  start,  ///< Before the first operator.
  step,   ///< In the operator at position `Action::time`.
  end,    ///< After the last operator.
  time,   ///< At `Action::time`, in a graph that lists no operators.
};

struct Action {
  Access access = Access::write;
  Moment moment = Moment::start;
  /// An index into the graph's `tensors`.
  std::uint32_t tensor = 0;
  Time time = 0;
  /// The bytes of the arena: the tensor's, or some of them.
  Bytes begin = 0;
  Bytes end = 0;
  /// The tensor whose storage's value they hold. For a slice that may be another one.
  std::uint32_t source = 0;
  /// Tells a value that slices share from what an update makes of it.
  std::uint32_t version = 0;
};

/// On all of a tensor's bytes, with its own value.
[[nodiscard]] inline Action whole_action(Access access, Moment moment, std::uint32_t tensor,
                                         const Placement& place, Time time = 0) {
  return {access, moment, tensor, time, place.offset, place.offset + place.bytes, tensor};
}

/// Every write and check of one graph's run, in order, as an executor that has only the plan would
/// do them. It is the same on every device.
struct Script {
  /// None is on no bytes.
  std::vector<Action> actions;
  /// For each tensor, the one that owns its bytes: the root of its chain of views.
  std::vector<std::uint32_t> storage;
  /// For state that is kept on behalf of another graph, a description of that graph.
  std::map<std::uint32_t, std::string> other_graphs;
  std::size_t steps = 0;
};

/// Follows the graph's `steps` in linear time or, if it has none, sorts its tensors' own times.
[[nodiscard]] Script make_script(const PlannedGraph& graph, InputPolicy inputs);

}  // namespace memplan
