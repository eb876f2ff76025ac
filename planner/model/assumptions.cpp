#include "model/assumptions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {

Assumptions assumptions_for(std::span<const Graph> graphs, const PlanOptions& options) {
  PlanningDefaults safest{
      .alignment = 1, .aliasing = Aliasing::all, .input_policy = InputPolicy::reuse};
  for (const Graph& graph : graphs) {
    const PlanningDefaults& own = detail::GraphData::of(graph).defaults;
    safest.alignment = std::max(safest.alignment, own.alignment);
    if (own.aliasing != Aliasing::all) safest.aliasing = own.aliasing;
    if (own.input_policy == InputPolicy::keep) safest.input_policy = InputPolicy::keep;
  }
  return {.alignment = checked_alignment(options.alignment.value_or(safest.alignment)),
          .aliasing = options.aliasing.value_or(safest.aliasing),
          .input_policy = options.input_policy.value_or(safest.input_policy),
          .shares_arena = graphs.size() > 1 || !options.reserved.empty()};
}

Bytes checked_alignment(Bytes alignment) {
  if (std::has_single_bit(alignment) && alignment <= max_alignment) return alignment;
  fail_at({},
          fmt::format("cannot align to {}; use a power of two up to {}", alignment,
                      human_bytes(max_alignment)),
          Code::bad_option);
}

}  // namespace memplan
