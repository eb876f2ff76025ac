#include "model/load_record.hpp"

#include <algorithm>
#include <set>

#include "base/numbers.hpp"
#include "model/graph_data.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

/// The tensors that were given different shapes in different graphs.
std::set<std::string_view> find_varying_shapes(std::span<const Graph> graphs) {
  std::map<std::string_view, std::string> first_shapes;
  std::set<std::string_view> varying;
  for (const Graph& graph : graphs) {
    for (const auto& [name, shape] : detail::GraphData::of(graph).loaded_with.shapes) {
      const std::string text = shape_text(shape);
      if (first_shapes.try_emplace(name, text).first->second != text) varying.insert(name);
    }
  }
  return varying;
}

void add_missing(const std::vector<std::string>& patterns, std::vector<std::string>& all) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::find(all, pattern) == all.end()) all.push_back(pattern);
  }
}

}  // namespace

void record_load_options(std::span<const Graph> graphs, detail::PlanData& plan) {
  const std::set<std::string_view> varying = find_varying_shapes(graphs);
  LoadRecord& merged = plan.loaded_with;
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const LoadRecord& own = detail::GraphData::of(graphs[i]).loaded_with;
    plan.graphs[i].signature = own.signature;
    for (const auto& shape : own.shapes) {
      (varying.contains(shape.first) ? plan.graphs[i].shapes : merged.shapes).insert(shape);
    }
    add_missing(own.external, merged.external);
    add_missing(own.ties, merged.ties);
    if (own.dynamic == DynamicPolicy::bound) merged.dynamic = own.dynamic;
    merged.slices = merged.slices || own.slices;
    add_missing(own.overlap_ops, merged.overlap_ops);
    if (!own.overlap_ops.empty()) merged.overlap_by = own.overlap_by;
    if (own.in_place_ops) merged.in_place_ops = own.in_place_ops;
  }
}

}  // namespace memplan
