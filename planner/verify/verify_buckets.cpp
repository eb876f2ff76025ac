#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/messages.hpp"
#include "model/addresses.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_data.hpp"
#include "model/plan_data.hpp"
#include "model/traffic.hpp"
#include "verify/home_check.hpp"
#include "verify/memory_check.hpp"
#include "verify/placements.hpp"
#include "verify/verify_graph.hpp"

namespace memplan {
namespace {

/// Its owner and its name.
using StateKey = std::pair<std::string, std::string>;

StateKey state_key(const Graph& graph, const std::string& name) {
  return {graph.state_owner(), name};
}

struct Region {
  Bytes begin = 0;
  Bytes end = 0;
};

std::string label(const Plan& plan, std::size_t graph) {
  return fmt::format("graph {} ({})", graph, quote(plan.graphs()[graph].name));
}

std::map<StateKey, Region> find_regions(std::span<const Graph> graphs, const Plan& plan,
                                        Findings& findings) {
  std::map<StateKey, Region> regions;
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    for (const Tensor& state : graphs[i].tensors()) {
      const auto id = state.kind == TensorKind::state ? plan.find(state.name, i) : std::nullopt;
      if (!id) continue;
      const Bytes offset = plan[*id].offset;
      Region& region = regions.try_emplace(state_key(graphs[i], state.name), Region{offset, offset})
                           .first->second;
      region.end = std::max(region.end, offset + state.bytes);
      if (offset == region.begin) continue;
      findings.add(Code::wrong_offset, {state.name},
                   fmt::format("{}: the state {} lies at {}, but at {} in an earlier graph",
                               label(plan, i), quote(state.name), address_text(plan, offset),
                               address_text(plan, region.begin)));
    }
  }
  return regions;
}

/// The regions that take room, by where they end.
using RegionsByEnd = std::multimap<Bytes, std::pair<StateKey, Region>>;

void check_regions_are_spared(const Graph& graph, const Plan& plan, std::size_t index,
                              const RegionsByEnd& regions, Findings& findings) {
  // A required view lies in its base, which is checked. An optional one may be a copy.
  std::unordered_set<std::string_view> views;
  std::unordered_set<std::string_view> states;
  for (const Tensor& tensor : graph.tensors()) {
    if (tensor.view_of && !tensor.is_view_optional) views.insert(tensor.name);
    if (tensor.kind == TensorKind::state) states.insert(tensor.name);
  }
  for (const Placement& tensor : plan.graphs()[index].tensors) {
    if (tensor.bytes == 0 || views.contains(tensor.name)) continue;
    for (auto met = regions.upper_bound(tensor.offset); met != regions.end(); ++met) {
      const auto& [key, region] = met->second;
      if (region.begin >= tensor.offset + tensor.bytes) break;
      if (states.contains(tensor.name) && key == state_key(graph, tensor.name)) continue;
      findings.add(Code::overlap, {tensor.name, key.second},
                   fmt::format("{}: {} overwrites the state {}", label(plan, index),
                               quote(tensor.name), quote(key.second)));
    }
  }
}

/// A plan without steps does not say enough.
void check_traffic_of_steps(const Plan& plan, Findings& findings) {
  if (!plan.traffic()) return;
  Bytes bytes = 0;
  for (const PlannedGraph& graph : plan.graphs()) {
    if (graph.steps.size() != graph.order.size()) return;
    for (const TensorUse& use : uses_of(graph)) {
      const Placement& tensor = graph.tensors[use.tensor];
      if (tensor.memory > 0) bytes = add_traffic(bytes, tensor.bytes);
    }
  }
  check_traffic(plan, bytes, findings);
}

std::vector<Violation> verify_one_graph(const Graph& graph, const Plan& plan,
                                        const VerifyOptions& options) {
  std::vector<Violation> violations = verify_one_run(graph, plan, options);
  if (!violations.empty()) return violations;
  Findings findings;
  check_homes({&graph, 1}, plan, findings);
  check_traffic_of_steps(plan, findings);
  return findings.take();
}

std::vector<Violation> verify_graphs(std::span<const Graph> graphs, const Plan& plan,
                                     const VerifyOptions& options) {
  if (graphs.size() == 1) return verify_one_graph(graphs.front(), plan, options);
  if (graphs.size() != plan.graphs().size()) {
    return {{fmt::format("the plan holds {}, not {}", counted(plan.graphs().size(), "graph"),
                         graphs.size()),
             Code::stale_plan}};
  }
  Findings findings;
  const detail::PlanData& whole = detail::PlanData::of(plan);
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const Plan alone = whole.with_only(plan.graphs()[i], whole.stored_graph(i));
    const std::vector<Violation> violations = verify_one_run(graphs[i], alone, options);
    for (const Violation& violation : violations) {
      findings.add(reworded(violation, label(plan, i) + ": "));
    }
    // One wrong or missing file puts all the later ones out of step.
    if (!violations.empty() && is_stale(plan.graphs()[i], fingerprint(graphs[i]))) {
      return findings.take();
    }
  }
  if (findings.is_clean()) check_homes(graphs, plan, findings);
  RegionsByEnd regions;
  for (const auto& [key, region] : find_regions(graphs, plan, findings)) {
    if (region.begin < region.end) regions.emplace(region.end, std::pair(key, region));
  }
  for (std::size_t i = 0; i < graphs.size() && !regions.empty(); ++i) {
    check_regions_are_spared(graphs[i], plan, i, regions, findings);
  }
  if (findings.is_clean()) check_traffic_of_steps(plan, findings);
  return findings.take();
}

}  // namespace

std::vector<Violation> verify(const Graph& graph, const Plan& plan, const VerifyOptions& options) {
  return verify(std::span(&graph, 1), plan, options);
}

std::vector<Violation> verify(std::span<const Graph> graphs, const Plan& plan,
                              const VerifyOptions& options) {
  return verify_by_address(plan, options, [&](const Plan& addressed) {
    return verify_graphs(graphs, addressed, options);
  });
}

std::vector<Violation> verify_input(const Input& input, const Plan& plan,
                                    const VerifyOptions& options) {
  return std::visit([&](const auto& held) { return verify(held, plan, options); }, input);
}

}  // namespace memplan
