#pragma once

#include <string>

#include "exercise/interleavings.hpp"
#include "exercise/pattern.hpp"
#include "memplan/plan.hpp"
#include "model/access_script.hpp"

namespace memplan {

/// "graph 'net' at batch=4". The buckets of one file differ only in their dimensions.
[[nodiscard]] std::string describe_graph(const PlannedGraph& graph);

/// Throws `ErrorKind::bad_input` for another tool's plan that says nothing of when tensors live.
void require_something_to_run(const PlannedGraph& graph, const Script& script);

/// Throws `ErrorKind::wrong_plan` for an in-place tensor in a plan that claims to have none.
void require_permitted_aliases(const PlannedGraph& graph, Aliasing aliasing);

/// Throws `ErrorKind::wrong_plan` if the script checks bytes that their storage has not written.
/// Running it might not show that, since an earlier run could have left the right pattern there.
void require_writes_before_checks(const PlannedGraph& graph, const Script& script);

/// Throws `ErrorKind::wrong_plan` for a wait that is not for an earlier step.
void require_waits_for_earlier_steps(const PlannedGraph& graph);

/// Throws `ErrorKind::wrong_plan` if `order` moves a use of a tensor across an update of it. An
/// update leaves the pattern as it is, so running would not show that.
void require_updates_in_order(const PlannedGraph& graph, const Script& script,
                              const Interleaving& order);

/// For damage done while streams ran at once, when the order of the writes is unknown.
[[noreturn]] void fail_with_race(const PlannedGraph& graph, const Script& script,
                                 pattern::Damage damage);

/// Throws the error that says who did the damage. Checks are numbered by their place in `actions`.
[[noreturn]] void fail_with_damage(const Plan& plan, const PlannedGraph& graph,
                                   const Script& script, pattern::Damage damage);

}  // namespace memplan
