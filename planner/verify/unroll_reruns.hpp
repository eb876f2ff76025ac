#pragma once

#include <optional>

#include "verify/findings.hpp"
#include "verify/unrolled.hpp"

namespace memplan {

/// Each step becomes an operator and each instance a tensor, as the steps list them.
///
/// The plan has one graph, with steps. Gives nothing, and a finding, unless every step would
/// compute what its operator does in the graph's own order, were each instance left intact.
[[nodiscard]] std::optional<Unrolled> unroll_reruns(const Graph& graph, const Plan& plan,
                                                    Findings& findings);

}  // namespace memplan
