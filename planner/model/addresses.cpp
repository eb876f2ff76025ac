#include "model/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/plan_data.hpp"

namespace memplan {

Plan with_addresses(const Plan& plan) {
  if (plan.memories().empty()) return plan;
  detail::PlanData data = detail::PlanData::of(plan);
  for (PlannedGraph& graph : data.graphs) {
    for (Placement& tensor : graph.tensors) {
      // An empty tensor may be anywhere.
      tensor.offset = address_of(tensor.memory, std::min(tensor.offset, max_memory_bytes));
    }
  }
  return Plan(std::move(data));
}

void split_addresses(PlannedGraph& graph) {
  for (Placement& tensor : graph.tensors) {
    tensor.memory = memory_at(tensor.offset);
    tensor.offset = offset_at(tensor.offset);
  }
}

std::string address_text(const Plan& plan, Bytes address) {
  if (memory_at(address) >= plan.memories().size()) return std::to_string(address);
  return fmt::format("{} of {}", offset_at(address),
                     quote(plan.memories()[memory_at(address)].name));
}

std::vector<PlannedMemory> arenas_of(const Plan& plan) {
  if (plan.memories().empty())
    return {{"", plan.arena_bytes(), plan.alignment(), plan.base_alignment()}};
  return {plan.memories().begin(), plan.memories().end()};
}

}  // namespace memplan
