#pragma once

#include <span>
#include <vector>

#include "model/access_script.hpp"

// The part of `make_script` for a graph that has operators, and what the other part shares with it.
namespace memplan {

/// `storage` is as in `Script`.
[[nodiscard]] std::vector<Action> walk_steps(const PlannedGraph& graph,
                                             std::span<const std::uint32_t> storage,
                                             InputPolicy inputs);

[[nodiscard]] inline bool is_written(const Placement& tensor) {
  return tensor.bytes > 0 && tensor.alias != AliasKind::view;
}

[[nodiscard]] inline bool is_in_place(const Placement& tensor) {
  return tensor.bytes > 0 && tensor.alias == AliasKind::in_place;
}

[[nodiscard]] inline bool exists_at_start(const Placement& tensor) {
  return tensor.role == Role::input || tensor.role == Role::input_output ||
         tensor.role == Role::state;
}

[[nodiscard]] inline bool survives_run(const Placement& tensor, InputPolicy inputs) {
  if (tensor.role == Role::input) return inputs == InputPolicy::keep;
  return tensor.role == Role::output || tensor.role == Role::input_output ||
         tensor.role == Role::state;
}

}  // namespace memplan
