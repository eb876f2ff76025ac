#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "model/graph_data.hpp"
#include "model/messages.hpp"
#include "model/plan_data.hpp"
#include "verify/findings.hpp"

namespace memplan {
namespace {

/// An imported model's state is its own. Graph files share theirs by name.
using StateKey = std::pair<std::string, std::string>;

StateKey state_key(const Graph& graph, const std::string& name) {
  return {detail::GraphData::of(graph).import ? graph.source() : "", name};
}

struct Home {
  Bytes begin = 0;
  Bytes end = 0;
};

std::string label(const Plan& plan, std::size_t graph) {
  return fmt::format("graph {} ({})", graph, quote(plan.graphs()[graph].name));
}

std::map<StateKey, Home> find_homes(std::span<const Graph> graphs, const Plan& plan,
                                    Findings& findings) {
  std::map<StateKey, Home> homes;
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    for (const Tensor& state : graphs[i].tensors()) {
      const auto id = state.kind == TensorKind::state ? plan.find(state.name, i) : std::nullopt;
      if (!id) continue;
      const Bytes offset = plan[*id].offset;
      Home& home =
          homes.try_emplace(state_key(graphs[i], state.name), Home{offset, offset}).first->second;
      home.end = std::max(home.end, offset + state.bytes);
      if (offset == home.begin) continue;
      findings.add(fmt::format("{}: the state {} lies at {}, but at {} in an earlier graph",
                               label(plan, i), quote(state.name), offset, home.begin));
    }
  }
  return homes;
}

void check_homes_are_spared(std::span<const Graph> graphs, const Plan& plan,
                            const std::map<StateKey, Home>& homes, Findings& findings) {
  std::multimap<Bytes, const std::pair<const StateKey, Home>*> by_end;
  for (const auto& entry : homes) {
    if (entry.second.begin < entry.second.end) by_end.emplace(entry.second.end, &entry);
  }
  for (std::size_t i = 0; i < graphs.size() && !by_end.empty(); ++i) {
    // A declared view lies in its base, which is checked. An imported one may be a copy.
    std::unordered_set<std::string_view> views;
    std::unordered_set<std::string_view> states;
    for (const Tensor& tensor : graphs[i].tensors()) {
      if (tensor.view_of && !detail::GraphData::of(graphs[i]).import) views.insert(tensor.name);
      if (tensor.kind == TensorKind::state) states.insert(tensor.name);
    }
    for (const Placement& tensor : plan.graphs()[i].tensors) {
      if (tensor.bytes == 0 || views.contains(tensor.name)) continue;
      for (auto met = by_end.upper_bound(tensor.offset);
           met != by_end.end() && met->second->second.begin < tensor.offset + tensor.bytes; ++met) {
        const StateKey& key = met->second->first;
        if (states.contains(tensor.name) && key == state_key(graphs[i], tensor.name)) continue;
        findings.add(fmt::format("{}: {} overwrites the state {}", label(plan, i),
                                 quote(tensor.name), quote(key.second)));
      }
    }
  }
}

}  // namespace

std::vector<Violation> verify(std::span<const Graph> graphs, const Plan& plan,
                              const VerifyOptions& options) {
  if (graphs.size() == 1) return verify(graphs.front(), plan, options);
  if (graphs.size() != plan.graphs().size()) {
    return {{fmt::format("the plan holds {}, not {}", counted(plan.graphs().size(), "graph"),
                         graphs.size())}};
  }
  Findings findings;
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const Plan alone = detail::PlanData::of(plan).with_only(plan.graphs()[i]);
    for (const Violation& violation : verify(graphs[i], alone, options)) {
      findings.add(fmt::format("{}: {}", label(plan, i), violation.message));
    }
  }
  check_homes_are_spared(graphs, plan, find_homes(graphs, plan, findings), findings);
  return findings.take();
}

}  // namespace memplan
