#include "export/report/arena_views.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "model/addresses.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

void keep_only(std::size_t memory, PlannedGraph& graph) {
  const auto is_elsewhere = [&](std::uint32_t tensor) {
    return graph.tensors[tensor].memory != memory;
  };
  std::erase_if(graph.gaps, [&](const Gap& gap) { return is_elsewhere(gap.buffer); });
  std::erase_if(graph.other_aliases,
                [&](const Alias& alias) { return is_elsewhere(alias.tensor); });
  for (Placement& tensor : graph.tensors) {
    if (tensor.memory == memory) continue;
    tensor.bytes = tensor.offset = 0;
    tensor.alias = AliasKind::none;
  }
}

ArenaView view_of_memory(const Plan& plan, std::size_t index) {
  const PlannedMemory& memory = plan.memories()[index];
  detail::PlanData data = detail::PlanData::of(plan);
  data.arena_bytes = memory.arena_bytes;
  data.alignment = memory.alignment;
  for (PlannedGraph& graph : data.graphs) keep_only(index, graph);
  std::vector<ReservedRange> reserved;
  for (const ReservedRange& range : plan.reserved()) {
    if (find_memory(plan.memories(), range.memory).value_or(0) == index) reserved.push_back(range);
  }
  return {Plan(std::move(data)), memory, std::move(reserved)};
}

}  // namespace

std::vector<ArenaView> arena_views(const Plan& plan) {
  std::vector<ArenaView> views;
  for (std::size_t i = 0; i < plan.memories().size(); ++i) views.push_back(view_of_memory(plan, i));
  if (views.empty()) views.push_back({plan, {}, {plan.reserved().begin(), plan.reserved().end()}});
  return views;
}

std::string usage_text(const PlannedMemory& memory) {
  const std::string limit = memory.capacity ? " of " + human_bytes(*memory.capacity) : "";
  return fmt::format("{}: {}{}", memory.name, human_bytes(memory.arena_bytes), limit);
}

std::string traffic_text(const Plan& plan) {
  const std::optional<Traffic>& traffic = plan.traffic();
  if (!traffic) return "traffic not stated";
  return fmt::format("{} of traffic outside {}, {}", human_bytes(traffic->bytes),
                     plan.memories().front().name,
                     traffic->is_optimal ? "optimal" : "bound " + human_bytes(traffic->bound));
}

}  // namespace memplan
