#pragma once

#include "memplan/plan.hpp"

namespace memplan {

/// Throws `ErrorKind::wrong_plan` if any byte of a tensor lies outside the plan's arena.
void require_tensors_inside_arena(const Plan& plan);

}  // namespace memplan
