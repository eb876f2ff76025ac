#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "memplan/planner.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// What the input asks for one tensor in the arena.
struct Demand {
  std::string_view name;
  Bytes bytes = 0;
  /// Empty for a view, which lies wherever its base puts it.
  std::optional<Bytes> alignment;
  std::optional<Bytes> pin;
  /// Those that it may lie in, or none for all.
  std::span<const std::string> memories = {};
};

/// Whether the plan's fingerprint shows that it was made for other sizes or another structure.
[[nodiscard]] bool is_stale(const PlannedGraph& planned, std::string_view fingerprint);

/// Reports the tensors that the plan places but the input does not ask for.
void report_strangers(std::span<const std::string_view> names, Findings& findings);

/// Checks what does not depend on time: that the plan was made for this input, and holds exactly
/// the demanded tensors, each whole, aligned, at its pin and inside the arena.
/// The plan has addresses. Returns those, or nothing if one is missing.
[[nodiscard]] std::optional<std::vector<Bytes>> check_placements(std::span<const Demand> demands,
                                                                 std::string_view fingerprint,
                                                                 const Plan& plan,
                                                                 const VerifyOptions& options,
                                                                 Findings& findings);

}  // namespace memplan
