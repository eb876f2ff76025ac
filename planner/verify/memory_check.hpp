#pragma once

#include <functional>

#include "memplan/planner.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// Checks a plan's memories and reserved ranges, against its own word and the options'. If they
/// hold, `judge` gets the plan with addresses for offsets.
[[nodiscard]] std::vector<Violation> verify_by_address(
    const Plan& plan, const VerifyOptions& options,
    const std::function<std::vector<Violation>(const Plan&)>& judge);

/// `bytes` is the true traffic outside the first memory.
void check_traffic(const Plan& plan, Bytes bytes, Findings& findings);

}  // namespace memplan
