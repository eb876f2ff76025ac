#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "memplan/memplan.h"
#include "memplan/planner.hpp"

// The planner's inputs and options, from their C forms. Null options are the defaults.
namespace memplan::c_api {

[[nodiscard]] std::vector<Graph> graphs_of(memplan_graph* const* first, std::uint64_t count);
[[nodiscard]] std::vector<Memory> memories_of(const memplan_memory* first, std::uint64_t count);
[[nodiscard]] std::optional<Aliasing> aliasing_of(std::uint32_t constant);
[[nodiscard]] std::optional<InputPolicy> input_policy_of(std::uint32_t constant);

[[nodiscard]] LoadOptions load_options_of(const memplan_load_options* options);
[[nodiscard]] PlanOptions plan_options_of(const memplan_plan_options* options);
[[nodiscard]] VerifyOptions verify_options_of(const memplan_verify_options* options);

}  // namespace memplan::c_api
