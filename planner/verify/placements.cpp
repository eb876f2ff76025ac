#include "verify/placements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "model/addresses.hpp"
#include "model/costs.hpp"
#include "model/fingerprint.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

void check_header(const Plan& plan, Findings& findings) {
  if (plan.arena_bytes() % plan.alignment() != 0) {
    findings.add(Code::misaligned, {},
                 fmt::format("the arena of {} bytes is not a multiple of the alignment, {}",
                             plan.arena_bytes(), plan.alignment()));
  }
  const std::optional<Recomputation>& paid = plan.recomputation();
  const std::optional<std::string>& status = detail::PlanData::of(plan).status;
  if (status && plan.memories().empty() &&
      *status != (plan.is_optimal() ? "optimal" : "feasible")) {
    findings.add(
        Code::false_claim, {},
        fmt::format(
            "the status {} is wrong: it is 'optimal' exactly when {}, and otherwise 'feasible'",
            quote(*status),
            paid && paid->capacity ? "the extra cost equals its bound"
                                   : "the arena equals the lower bound"));
  }
  if (paid && paid->extra_cost_bound > paid->extra_cost_percent) {
    findings.add(Code::false_claim, {}, "the bound on the extra cost exceeds that cost");
  }
  if (paid &&
      (plan.arena_bytes() > paid->capacity.value_or(max_bytes) ||
       paid->extra_cost_percent > paid->max_extra_cost.value_or(max_cost) * (1 + cost_tolerance))) {
    findings.add(Code::false_claim, {},
                 "the plan passes the capacity or the cost that its options allow");
  }
  if (plan.lower_bound() > plan.arena_bytes()) {
    findings.add(Code::false_claim, {},
                 fmt::format("the lower bound of {} bytes exceeds the arena of {}",
                             plan.lower_bound(), plan.arena_bytes()));
  }
}

/// Checks tensors against the arenas that they lie in.
class PlacementChecker {
 public:
  PlacementChecker(const Plan& plan, const VerifyOptions& options, Findings& findings)
      : plan_(plan),
        arenas_(arenas_of(plan)),
        has_memories_(!plan.memories().empty()),
        findings_(findings) {
    if (!has_memories_)
      arenas_[0].alignment = std::max(plan.alignment(), options.alignment.value_or(1));
  }

  void check(const Demand& demand, const Placement& tensor) {
    const PlannedMemory& arena = arenas_[has_memories_ ? memory_at(tensor.offset) : 0];
    const Bytes offset = has_memories_ ? offset_at(tensor.offset) : tensor.offset;
    const auto report = [&](Code code, const std::string& problem) {
      findings_.add(code, {tensor.name}, quote(tensor.name) + " " + problem);
    };
    if (tensor.bytes != demand.bytes) {
      report(Code::wrong_size,
             fmt::format("takes {} bytes, but the plan gives it {}", demand.bytes, tensor.bytes));
    }
    if (offset + demand.bytes > arena.arena_bytes) {
      report(Code::outside_arena, fmt::format("ends at byte {}, outside the arena of {}",
                                              offset + demand.bytes, arena.arena_bytes));
    }
    if (demand.pin && offset != *demand.pin) {
      report(Code::wrong_offset,
             fmt::format("is pinned at {}, but the plan puts it at {}", *demand.pin, offset));
    }
    if (!demand.memories.empty() && !is_among(arena, demand.memories)) {
      report(Code::wrong_memory, fmt::format("may not lie in the memory {}", quote(arena.name)));
    }
    if (!demand.alignment || demand.bytes == 0) return;
    check_alignment(tensor.name, offset, arena.alignment, arena);
    if (arena.alignment % *demand.alignment != 0)
      check_alignment(tensor.name, offset, *demand.alignment, arena);
  }

 private:
  static bool is_among(const PlannedMemory& arena, std::span<const std::string> names) {
    return arena.name.empty() || std::ranges::count(names, lower_case(arena.name), lower_case) > 0;
  }

  void check_alignment(const std::string& name, Bytes offset, Bytes alignment,
                       const PlannedMemory& arena) {
    if (alignment <= 1) return;
    if (offset % alignment != 0) {
      findings_.add(Code::misaligned, {name},
                    fmt::format("{} is misaligned: its offset {} is not a multiple of {}",
                                quote(name), offset, alignment));
    } else if (detail::PlanData::of(plan_).states_base_alignment &&
               std::countr_zero(alignment) > std::countr_zero(arena.base_alignment)) {
      findings_.add(Code::misaligned, {name},
                    fmt::format("{} may be misaligned: it needs {}, but 'base_alignment' is {}",
                                quote(name), alignment, arena.base_alignment));
    }
  }

  const Plan& plan_;
  std::vector<PlannedMemory> arenas_;
  bool has_memories_;
  Findings& findings_;
};

/// The placement of each demand, or null.
std::vector<const Placement*> match_by_name(std::span<const Demand> demands,
                                            std::span<const Placement> tensors,
                                            Findings& findings) {
  std::vector<const Placement*> matches(demands.size());
  // Our own plans keep the input's order, and hashing a million names is the slowest step here.
  if (std::ranges::equal(demands, tensors, {}, &Demand::name, &Placement::name)) {
    std::ranges::transform(tensors, matches.begin(), [](const Placement& each) { return &each; });
    return matches;
  }
  NameIndex names(demands.size());
  for (std::size_t i = 0; i < demands.size(); ++i) names.add(demands[i].name, i);
  std::vector<std::string_view> strangers;
  for (const Placement& tensor : tensors) {
    const auto index = names.find(tensor.name);
    if (!index) {
      strangers.push_back(tensor.name);
    } else if (matches[*index] != nullptr) {
      findings.add(Code::duplicate_tensor, {tensor.name},
                   fmt::format("{} is placed twice", quote(tensor.name)));
    } else {
      matches[*index] = &tensor;
    }
  }
  report_strangers(strangers, findings);
  return matches;
}

}  // namespace

bool is_stale(const PlannedGraph& planned, std::string_view fingerprint) {
  const bool is_ours = planned.fingerprint.starts_with(first_scheme) ||
                       planned.fingerprint.starts_with(revised_scheme);
  return is_ours && planned.fingerprint != fingerprint;
}

void report_strangers(std::span<const std::string_view> names, Findings& findings) {
  findings.add_for_all(Code::unknown_tensor, names,
                       "is in the plan, but is external or unknown to the input");
}

std::optional<std::vector<Bytes>> check_placements(std::span<const Demand> demands,
                                                   std::string_view fingerprint, const Plan& plan,
                                                   const VerifyOptions& options,
                                                   Findings& findings) {
  if (plan.graphs().size() != 1) {
    findings.add(Code::stale_plan, {},
                 fmt::format("the plan holds {} graphs, not 1", plan.graphs().size()));
    return std::nullopt;
  }
  if (is_stale(plan.graphs().front(), fingerprint)) findings.set_stale();
  check_header(plan, findings);

  PlacementChecker checker(plan, options, findings);
  const auto matches = match_by_name(demands, plan.graphs().front().tensors, findings);
  std::vector<std::string_view> missing;
  std::vector<Bytes> offsets;
  offsets.reserve(demands.size());
  for (std::size_t i = 0; i < demands.size(); ++i) {
    if (matches[i] == nullptr) {
      missing.push_back(demands[i].name);
      continue;
    }
    checker.check(demands[i], *matches[i]);
    offsets.push_back(matches[i]->offset);
  }
  findings.add_for_all(Code::missing_tensor, missing, "has no place in the plan");
  if (!missing.empty()) return std::nullopt;
  return offsets;
}

}  // namespace memplan
