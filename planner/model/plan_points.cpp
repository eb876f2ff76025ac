// A plan for ranges, at one of their points.

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/plan_data.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/expression.hpp"

namespace memplan {
namespace {

/// The value of each of a graph's dimensions at a point, unless it does not cover that.
struct Point {
  SymDims dims;
  std::string why_not;
};

Point point_in(const PlannedGraph& graph, const Dims& given) {
  SymDims dims = symbolic::as_symbolic(graph.dims);
  for (const auto& [name, range] : graph.domain.ranges) {
    const auto found = given.find(name);
    if (found == given.end() || found->second < range.least || found->second > range.most) {
      return {.why_not =
                  fmt::format("{} needs a value in {}", quote(name), symbolic::text_of(range))};
    }
    dims[name] = found->second;
  }
  std::optional<SymDims> all;
  try {
    all = symbolic::with_derived(std::move(dims), graph.domain);
  } catch (const Error& error) {
    return {.why_not = message_of(error.diagnostic(), mention)};
  }
  if (!all) {
    const std::string conditions = join(graph.domain.where, " and ");
    return {.why_not = "it holds only where " + printable(conditions)};
  }
  for (const auto& [name, value] : given) {
    const auto own = all->find(name);
    if (own == all->end() || own->second == value) continue;
    return {.why_not = fmt::format("{} must be {}", quote(name), own->second.hint())};
  }
  return {.dims = *std::move(all)};
}

[[noreturn]] void fail_not_covered(const Dims& given, std::string_view why) {
  std::vector<std::string> values;
  for (const auto& [name, value] : given) {
    values.push_back(fmt::format("{}={}", printable(name), value));
  }
  if (values.empty()) values.emplace_back("an empty point");
  fail_at({},
          fmt::format("the plan does not cover {}: {}; change {}, or plan again for these sizes",
                      join(values, " "), why, mention(OptionId::dims)),
          Code::not_covered);
}

Bytes size_at(const Placement& tensor, std::string_view expression, const SymDims& dims) {
  const std::optional<SymInt> size = symbolic::evaluate(expression, dims);
  if (size && *size >= 0 && *size <= tensor.bytes) return size->as_index();
  throw Error(diagnose({},
                       fmt::format("the size of {}, {}, is not from 0 to its {} bytes here; plan "
                                   "the graph again",
                                   quote(tensor.name), quote(expression), tensor.bytes),
                       Code::wrong_size, {tensor.name}),
              ErrorKind::wrong_plan);
}

void refuse_unknown_names(const Plan& plan, const Dims& dims) {
  for (const auto& dim : dims) {
    const auto has_it = [&](const PlannedGraph& graph) {
      return graph.dims.contains(dim.first) || graph.domain.binds(dim.first);
    };
    if (std::ranges::any_of(plan.graphs(), has_it)) continue;
    fail_not_covered(dims, "it has no dimension " + quote(dim.first));
  }
}

}  // namespace

bool covers(const PlannedGraph& graph, const Dims& dims) {
  return point_in(graph, dims).why_not.empty();
}

std::vector<Bytes> sizes_at(const PlannedGraph& graph, const Dims& dims) {
  const Point point = point_in(graph, dims);
  if (!point.why_not.empty()) fail_not_covered(dims, point.why_not);
  std::vector<Bytes> sizes;
  sizes.reserve(graph.tensors.size());
  // Thousands of tensors share a few expressions.
  std::unordered_map<std::string_view, Bytes> known;
  for (const Placement& tensor : graph.tensors) {
    const std::size_t index = sizes.size();
    sizes.push_back(tensor.bytes);
    if (index >= graph.sizes.size() || graph.sizes[index].empty()) continue;
    const auto [entry, is_new] = known.try_emplace(graph.sizes[index]);
    if (is_new || entry->second > tensor.bytes) {
      entry->second = size_at(tensor, graph.sizes[index], point.dims);
    }
    sizes.back() = entry->second;
  }
  return sizes;
}

Plan plan_at(const Plan& plan, const Dims& dims) {
  refuse_unknown_names(plan, dims);
  const detail::PlanData& whole = detail::PlanData::of(plan);
  detail::PlanData narrowed = whole;
  narrowed.graphs.clear();
  narrowed.stored.clear();
  narrowed.lower_bound = 0;
  narrowed.status.reset();
  narrowed.recomputation.reset();
  narrowed.traffic.reset();
  for (std::size_t i = 0; i < whole.graphs.size(); ++i) {
    const Point point = point_in(whole.graphs[i], dims);
    if (!point.why_not.empty()) continue;
    narrowed.stored.push_back(whole.stored_graph(i));
    PlannedGraph& graph = narrowed.graphs.emplace_back(whole.graphs[i]);
    if (graph.domain.empty()) continue;
    const std::vector<Bytes> sizes = sizes_at(graph, dims);
    for (std::size_t k = 0; k < sizes.size(); ++k) graph.tensors[k].bytes = sizes[k];
    for (const auto& [name, value] : point.dims) graph.dims[name] = value.as_index();
    graph.fingerprint.clear();
    graph.domain = {};
    graph.sizes.clear();
  }
  if (narrowed.graphs.empty()) fail_not_covered(dims, point_in(whole.graphs.back(), dims).why_not);
  return Plan(std::move(narrowed));
}

}  // namespace memplan
