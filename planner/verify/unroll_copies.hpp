#pragma once

#include <optional>

#include "verify/findings.hpp"
#include "verify/unrolled.hpp"

namespace memplan {

/// Each copy becomes an operator, whose result is a tensor with a name of its own. Each step reads
/// the instances that it lists, and comes after the steps that it waits for.
///
/// The plan has one graph, with steps. Gives nothing, and a finding, for a copy that is not that of
/// a tied output to an instance of its own.
[[nodiscard]] std::optional<Unrolled> unroll_copies(const Graph& graph, const Plan& plan,
                                                    Findings& findings);

}  // namespace memplan
