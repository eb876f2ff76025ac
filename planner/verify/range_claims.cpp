#include "verify/range_claims.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/messages.hpp"
#include "model/graph_data.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/exploration.hpp"
#include "symbolic/expression.hpp"

namespace memplan {
namespace {

/// Another tool, or another release, may write the same size in another way.
bool are_equal_throughout(std::string_view claimed, std::string_view truth, const Graph& graph) {
  bool are_equal = true;
  try {
    symbolic::Exploration(graph.domain().ranges).for_each_region([&](SymDims dims) {
      dims.merge(symbolic::as_symbolic(graph.dims()));
      const std::optional<SymDims> all = symbolic::with_derived(std::move(dims), graph.domain());
      if (!all || !are_equal) return;
      const std::optional<SymInt> size = symbolic::evaluate(claimed, *all);
      are_equal = size && size == symbolic::evaluate(truth, *all);
    });
  } catch (const symbolic::Unprovable&) {
    return false;
  }
  return are_equal;
}

std::string described(const DimDomain& domain) {
  return domain.empty() ? "fixed sizes" : quote(symbolic::text_of(domain));
}

/// An executor that took a bound for the size would read what was never written.
void check_bounds_are_marked(const Graph& graph, const PlannedGraph& planned, Findings& findings) {
  const std::set<std::string>& bounded = origin_of(graph).bounded;
  if (bounded.empty() || planned.steps.empty()) return;
  std::vector<std::string_view> unmarked;
  for (std::uint32_t i = 0; i < planned.tensors.size(); ++i) {
    const std::string& name = planned.tensors[i].name;
    if (bounded.contains(name) && !std::ranges::binary_search(planned.bounded, i)) {
      unmarked.push_back(name);
    }
  }
  findings.add_for_all(Code::false_claim, unmarked,
                       "has a size that depends on data, but is not marked as bounded");
}

}  // namespace

void check_range_claims(const Graph& graph, const PlannedGraph& planned, Findings& findings) {
  check_bounds_are_marked(graph, planned, findings);
  if (symbolic::text_of(planned.domain) != symbolic::text_of(graph.domain())) {
    findings.add(Code::false_claim, {},
                 fmt::format("the graph is read for {}, but the plan says that it is for {}",
                             described(graph.domain()), described(planned.domain)));
    return;
  }
  if (planned.sizes.empty() && (planned.domain.empty() || planned.steps.empty())) return;

  const auto expressions = size_expressions(graph);
  std::map<std::pair<std::string, std::string>, bool> verdicts;
  for (std::size_t i = 0; i < planned.tensors.size(); ++i) {
    const Placement& tensor = planned.tensors[i];
    const bool is_stated = i < planned.sizes.size() && !planned.sizes[i].empty();
    const auto found = expressions.find(tensor.name);
    if (!is_stated && found == expressions.end()) continue;
    const std::string fixed = std::to_string(tensor.bytes);
    const std::string& claimed = is_stated ? planned.sizes[i] : fixed;
    const std::string_view truth = found != expressions.end() ? found->second : fixed;
    if (claimed == truth) continue;

    const auto [verdict, is_new] = verdicts.try_emplace({claimed, std::string(truth)});
    if (is_new) verdict->second = are_equal_throughout(claimed, truth, graph);
    if (verdict->second) continue;
    findings.add(Code::wrong_size, {tensor.name},
                 fmt::format("{} takes {} bytes, but the plan gives its size as {}",
                             quote(tensor.name), quote(truth), quote(claimed)));
  }
}

}  // namespace memplan
