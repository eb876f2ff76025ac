#include "exercise/kept_state.hpp"

#include <algorithm>

#include "exercise/diagnosis.hpp"

namespace memplan {
namespace {

bool owns_state(const Placement& tensor) {
  return tensor.role == Role::state && tensor.alias != AliasKind::view;
}

}  // namespace

KeptState::KeptState(const Plan& plan) {
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      if (!owns_state(tensor)) continue;
      const auto [entry, is_new] = by_name_and_offset_.try_emplace(
          {tensor.name, tensor.offset}, static_cast<std::uint32_t>(homes_.size()));
      if (is_new) homes_.emplace_back();
      Home& home = homes_[entry->second];
      if (is_new || home.place.bytes < tensor.bytes) home = {tensor, describe_graph(graph)};
    }
  }
}

PlannedGraph KeptState::with_homes(PlannedGraph graph) const {
  for (const Home& home : homes_) graph.tensors.push_back(home.place);
  return graph;
}

Script KeptState::keep_through(const PlannedGraph& graph, Script script) {
  const auto first_home = static_cast<std::uint32_t>(graph.tensors.size());
  for (std::uint32_t& storage : script.storage) {
    const Placement& owner = graph.tensors[storage];
    if (!owns_state(owner)) continue;
    storage = first_home + by_name_and_offset_.at({owner.name, owner.offset});
  }
  // The homes' own writes and checks replace these.
  std::erase_if(script.actions, [&](const Action& action) {
    return owns_state(graph.tensors[action.tensor]) &&
           (action.access == Access::write || action.moment == Moment::end);
  });

  const std::string this_graph = describe_graph(graph);
  std::vector<Action> writes;
  for (const Home& home : homes_) {
    const auto tensor = static_cast<std::uint32_t>(script.storage.size());
    script.storage.push_back(tensor);
    if (home.graph != this_graph) script.other_graphs.emplace(tensor, home.graph);
    if (home.place.bytes == 0) continue;
    if (!is_written_)
      writes.push_back(whole_action(Access::write, Moment::start, tensor, home.place));
    script.actions.push_back(whole_action(Access::check, Moment::end, tensor, home.place));
  }
  const auto after_inputs = std::ranges::find_if(script.actions, [](const Action& action) {
    return action.moment != Moment::start || action.access != Access::write;
  });
  script.actions.insert(after_inputs, writes.begin(), writes.end());
  is_written_ = true;
  return script;
}

PlannedGraph with_absent_ties(const Plan& plan, PlannedGraph graph) {
  std::map<std::string_view, Placement> absent;
  for (const PlannedGraph& other : plan.graphs()) {
    for (const auto& [index, home] : other.tied) {
      const Placement& tensor = other.tensors[index];
      Placement& place = absent[home];
      place = {.name = home,
               .bytes = std::max(place.bytes, tensor.bytes),
               .offset = tensor.offset,
               .role = Role::input_output};
    }
  }
  for (const TiedTensor& tied : graph.tied) absent.erase(tied.home);
  for (const auto& [home, place] : absent) graph.tensors.push_back(place);
  return graph;
}

}  // namespace memplan
