#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "exercise/exercise.hpp"
#include "support.hpp"

namespace memplan::testing {

inline ExerciseReport run(detail::PlanData data) {
  const Plan plan(std::move(data));
  Arena arena(plan, device_under_test());
  return exercise(plan, arena);
}

inline void check_unsafe(const detail::PlanData& data,
                         std::initializer_list<std::string_view> phrases) {
  check_fails([&] { return run(data); }, ErrorKind::wrong_plan, phrases);
}

inline Placement& tensor(detail::PlanData& data, std::string_view name) {
  for (Placement& placement : data.graphs.back().tensors) {
    if (placement.name == name) return placement;
  }
  throw Error("the test names a tensor that its plan lacks");
}

inline Placement view_of(std::uint32_t base, Placement view) {
  view.alias = AliasKind::view;
  view.alias_of = base;
  return view;
}

inline Placement in_place_of(std::uint32_t input, Placement output) {
  output.alias = AliasKind::in_place;
  output.alias_of = input;
  return output;
}

}  // namespace memplan::testing
