#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "memplan/report.hpp"
#include "model/assumptions.hpp"
#include "model/graph_edits.hpp"
#include "pack/strategies.hpp"

namespace memplan {
namespace {

struct IdleNotes {
  std::span<const OptionId> given;
  std::vector<Diagnostic> notes;

  /// One note for those of the options that were given.
  void add(const std::vector<OptionId>& options, std::string_view reason) {
    std::vector<std::string> named;
    for (const OptionId option : options) {
      if (std::ranges::count(given, option) > 0) named.push_back(mention(option));
    }
    if (named.empty()) return;
    const std::string note = fmt::format("{} {} no effect {}", join(named, " and "),
                                         named.size() == 1 ? "has" : "have", reason);
    notes.push_back(diagnose({}, note, Code::unused_option));
  }
};

/// Whether it holds for a graph or for any of its bodies.
bool holds_anywhere(const Graph& graph, bool (*holds)(const Graph&)) {
  return holds(graph) || std::ranges::any_of(graph.bodies(), [&](const Body& body) {
           return holds_anywhere(body.graph, holds);
         });
}

template <class Permission>
bool has_any(const Graph& graph, std::vector<Permission> Operator::* permissions) {
  return std::ranges::any_of(graph.operators(),
                             [&](const Operator& op) { return !(op.*permissions).empty(); });
}

/// A model's slices and overlaps do not depend on the aliasing.
bool permits_in_place(const Graph& graph) {
  return has_any(graph, &Operator::in_place) ||
         (has_slices_or_overlaps(graph) && !may_slice_and_overlap(graph, Aliasing::none));
}

bool has_input_in_arena(const Graph& graph) {
  return std::ranges::any_of(graph.inputs(),
                             [&](TensorId id) { return graph[id].kind == TensorKind::transient; });
}

void note_for_graphs(std::span<const Graph> graphs, const PlanOptions& options, IdleNotes& idle) {
  const auto any = [&](bool (*holds)(const Graph&)) {
    return std::ranges::any_of(graphs,
                               [&](const Graph& graph) { return holds_anywhere(graph, holds); });
  };
  if (assumptions_for(graphs, options).aliasing != Aliasing::all) {
    idle.add({OptionId::in_place_ops}, "without " + mention(OptionId::aliasing, "all"));
  }
  const bool is_about_views = options.aliasing != Aliasing::all && any(has_optional_views);
  if (!is_about_views && !any(permits_in_place)) {
    idle.add({OptionId::aliasing}, "on the offsets here, as no operator may run in place");
  }
  if (!any([](const Graph& graph) { return has_any(graph, &Operator::slices); })) {
    idle.add({OptionId::slices}, "here, as no join, split or slice is contiguous and fixed");
  }
  if (!any([](const Graph& graph) { return has_any(graph, &Operator::overlaps); })) {
    idle.add({OptionId::overlap_ops},
             "here, as it names no operator whose output has several rows and a fixed size");
  }
  if (find_strategy(options.strategy).pack_boxes == nullptr) {
    idle.add({OptionId::slices, OptionId::overlap_ops},
             fmt::format("with {}, which plans only rectangles", quote(options.strategy)));
  }
  if (std::ranges::none_of(graphs, has_input_in_arena)) {
    idle.add({OptionId::input_policy}, "here, as no input is in the arena");
  }
}

void note_for_strategy(const Strategy& strategy, bool chooses_order, IdleNotes& idle) {
  if (strategy.searches()) return;
  std::vector options{OptionId::time_limit, OptionId::threads, OptionId::seed};
  if (!chooses_order) options.insert(options.begin(), OptionId::effort);
  idle.add(options,
           fmt::format("on the offsets of {}, which does not search", quote(strategy.name)));
}

}  // namespace

std::vector<Diagnostic> idle_options(const Input& input, const PlanOptions& options,
                                     std::span<const OptionId> given) {
  IdleNotes idle{given};
  const auto* graphs = std::get_if<std::vector<Graph>>(&input);
  if (graphs != nullptr) {
    note_for_graphs(*graphs, options, idle);
  } else {
    idle.add({OptionId::aliasing, OptionId::input_policy, OptionId::order, OptionId::recompute,
              OptionId::max_extra_cost},
             "on a table of lifetimes");
  }
  if (graphs != nullptr || std::get<Problem>(input).gaps().empty())
    idle.add({OptionId::gaps}, "here, as no buffer has a gap");
  if (std::ranges::count(given, OptionId::overlap_ops) == 0)
    idle.add({OptionId::overlap_by}, "without " + mention(OptionId::overlap_ops));
  const bool chooses_order = graphs != nullptr && options.order != OrderPolicy::given;
  if (graphs == nullptr || !options.recompute) {
    note_for_strategy(find_strategy(options.strategy), chooses_order, idle);
  }
  return idle.notes;
}

}  // namespace memplan
