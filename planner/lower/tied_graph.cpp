#include "lower/tied_graph.hpp"

#include <algorithm>

#include "model/graph_edits.hpp"
#include "schedule/storage_map.hpp"
#include "schedule/stream_clocks.hpp"

namespace memplan {
namespace {

using Kind = TieRoute::Kind;

std::string copy_name(const TieRoute& route) { return route.home + " (copy)"; }

bool contains(std::span<const TensorId> ids, TensorId id) {
  return std::ranges::find(ids, id) != ids.end();
}

/// Moves one graph's tied tensors into state.
class StateWriter {
 public:
  StateWriter(const Graph& graph, const Order& order, const Homes& homes)
      : graph_(graph),
        order_(order),
        homes_(homes),
        storages_(graph),
        data_(detail::GraphData::of(graph)) {
    data_.ties.clear();
    data_.origin.shapes.clear();
  }

  /// Returns the home.
  TensorId add(const TieRoute& route) {
    const Home& place = homes_.at(route.home);
    const TensorId home = add_tensor({.name = home_name(route.home),
                                      .bytes = place.bytes,
                                      .kind = TensorKind::state,
                                      .alignment = place.alignment,
                                      .offset = place.pin});
    data_.homes.insert(home_name(route.home));
    for (const std::optional<TensorId> id : {route.input, route.output}) {
      if (id) tied_storages_.insert(storages_.storage(*id));
    }
    if (route.input) {
      move_into(home, *route.input);
      std::erase(data_.inputs, *route.input);
    }
    if (!route.output || route.kind == Kind::stays) return home;

    Operator& op = data_.operators[route.op];
    op.inputs.push_back(home);
    std::ranges::copy(route.after, std::back_inserter(op.after));
    if (route.kind == Kind::written) {
      move_into(home, *route.output);
    } else {
      add_copy(route, *route.output, home);
    }
    keep_users_behind(route, *route.output);
    return home;
  }

  /// As if no input were in the way, and even a view could be made at home.
  void add_at_no_cost(TieRoute route) {
    route.after.clear();
    if (!route.output || route.kind != Kind::copied) {
      add(route);
      return;
    }
    const TensorId output = *route.output;
    route.output.reset();
    const TensorId home = add(route);
    move_into(home, output);
    for (Operator& op : data_.operators) {
      if (contains(op.outputs, output)) op.inputs.push_back(home);
    }
  }

  /// A home is lent to no slice or overlap, and a view of state cannot be optional.
  Graph finish() && {
    for (Operator& op : data_.operators) {
      drop_slices_and_overlaps(
          op, [&](TensorId id) { return tied_storages_.contains(storages_.storage(id)); });
    }
    for (Tensor& tensor : data_.tensors) {
      const Tensor* storage = &tensor;
      while (tensor.is_view_optional && storage->view_of) {
        storage = &data_.tensors[index_of(*storage->view_of)];
      }
      if (storage->kind == TensorKind::state) tensor.is_view_optional = false;
    }
    return std::move(data_).into_graph();
  }

 private:
  TensorId add_tensor(Tensor tensor) {
    data_.tensors.push_back(std::move(tensor));
    return id_at<TensorId>(data_.tensors.size() - 1);
  }

  void move_into(TensorId home, TensorId id) {
    Tensor& tensor = data_.tensors[index_of(id)];
    tensor = {.name = tensor.name,
              .bytes = tensor.bytes,
              .view_of = home,
              .line = tensor.line,
              .memories = tensor.memories};
  }

  /// A home has no writer, so nothing else would make those who use a view of the output wait.
  void keep_users_behind(const TieRoute& route, TensorId output) {
    const TensorId storage = storages_.storage(output);
    const auto is_in_output = [&](TensorId id) { return storages_.storage(id) == storage; };
    for (auto later = std::ranges::find(order_, route.op) + 1; later != order_.end(); ++later) {
      const Operator& own = graph_.operators()[*later];
      if (std::ranges::any_of(own.inputs, is_in_output) ||
          std::ranges::any_of(own.updates, is_in_output)) {
        data_.operators[*later].after.push_back(id_at<OperatorId>(route.op));
      }
    }
  }

  void add_copy(const TieRoute& route, TensorId output, TensorId home) {
    const TensorId copy = add_tensor({.name = copy_name(route),
                                      .bytes = graph_[output].bytes,
                                      .view_of = home,
                                      .memories = graph_[output].memories});
    const TensorId storage = storages_.storage(output);
    Operator& op = data_.operators[route.op];
    const bool makes_it = contains(op.outputs, output) || contains(op.outputs, storage);
    if (!makes_it) op.inputs.push_back(output);
    std::erase_if(op.in_place,
                  [&](InPlace pair) { return storages_.storage(pair.input) == storage; });
    op.outputs.push_back(copy);
    std::ranges::replace(data_.outputs, output, copy);
    const bool can_views_follow = does_each_view_read_its_base(storage);
    for (auto later = std::ranges::find(order_, route.op) + 1; later != order_.end(); ++later) {
      read_copy_instead(*later, output, copy, can_views_follow);
    }
  }

  /// An operator may also make a view from another name for the same storage. The two would then
  /// have to move together.
  [[nodiscard]] bool does_each_view_read_its_base(TensorId storage) const {
    return std::ranges::all_of(graph_.operators(), [&](const Operator& op) {
      return std::ranges::all_of(op.outputs, [&](TensorId id) {
        const std::optional<TensorId> base = graph_[id].view_of;
        return !base || storages_.storage(id) != storage || contains(op.inputs, *base);
      });
    });
  }

  /// The first instance can then end with the copy.
  void read_copy_instead(std::uint32_t index, TensorId output, TensorId copy,
                         bool can_views_follow) {
    const Operator& own = graph_.operators()[index];
    const auto is_view_that_stays = [&](TensorId id) {
      return storages_.storage(id) == storages_.storage(output) &&
             (!can_views_follow || graph_[id].view_of != output);
    };
    if (!contains(own.inputs, output) || std::ranges::any_of(own.outputs, is_view_that_stays))
      return;
    Operator& op = data_.operators[index];
    std::ranges::replace(op.inputs, output, copy);
    std::erase_if(op.in_place, [&](InPlace pair) { return pair.input == output; });
    for (const TensorId id : own.outputs) {
      std::optional<TensorId>& base = data_.tensors[index_of(id)].view_of;
      if (base == output) base = copy;
    }
  }

  const Graph& graph_;
  const Order& order_;
  const Homes& homes_;
  StorageMap storages_;
  detail::GraphData data_;
  std::set<TensorId> tied_storages_;
};

/// A view that is made into a copy could shorten the life of a copied tie's input or first
/// instance.
bool has_views_near_copies(const Graph& with_state, std::span<const TieRoute> routes) {
  std::set<TensorId> near;
  for (const TieRoute& route : routes) {
    if (!route.output || route.kind != Kind::copied) continue;
    if (with_state[*route.output].view_of) return true;
    near.insert({*route.output, route.input.value_or(*route.output)});
  }
  return std::ranges::any_of(with_state.tensors(), [&](const Tensor& tensor) {
    return tensor.view_of && near.contains(*tensor.view_of);
  });
}

/// Takes the homes out of a plan, and makes what stood for a copy into one.
class TieRestorer {
 public:
  TieRestorer(const Graph& original, PlannedGraph& planned)
      : original_(original), planned_(planned), is_home_(planned.tensors.size()) {
    for (const Placement& tensor : planned.tensors) indices_.emplace(tensor.name, indices_.size());
  }

  void restore(const TieRoute& route) {
    is_home_[indices_.at(home_name(route.home))] = true;
    if (route.input) restore_input(route, index_for(*route.input));
    if (!route.output || route.output == route.input) return;

    std::uint32_t final_instance = index_for(*route.output);
    if (route.kind == Kind::copied) final_instance = restore_copy(route, final_instance);
    planned_.tied.push_back({final_instance, route.home});
    if (route.kind == Kind::stays) return;
    Placement& output = planned_.tensors[final_instance];
    output.alias = route.overwritten ? AliasKind::in_place : AliasKind::none;
    if (route.overwritten) output.alias_of = index_for(*route.overwritten);
  }

  void finish() {
    cut_added_inputs();
    std::vector<std::uint32_t> new_index;
    std::vector<Placement> kept;
    for (std::size_t i = 0; i < is_home_.size(); ++i) {
      new_index.push_back(static_cast<std::uint32_t>(kept.size()));
      if (!is_home_[i]) kept.push_back(std::move(planned_.tensors[i]));
    }
    planned_.tensors = std::move(kept);
    const auto renumber = [&](std::uint32_t& index) { index = new_index[index]; };
    for (Placement& tensor : planned_.tensors) {
      tensor.alias_of = tensor.alias == AliasKind::none ? 0 : new_index[tensor.alias_of];
    }
    for (Step& step : planned_.steps) {
      for (auto* list : {&step.inputs, &step.outputs, &step.updates}) {
        std::ranges::for_each(*list, renumber);
      }
    }
    for (Alias& alias : planned_.other_aliases) {
      renumber(alias.tensor);
      renumber(alias.of);
    }
    for (TiedTensor& tied : planned_.tied) renumber(tied.tensor);
    for (Copy& copy : planned_.copies) {
      renumber(copy.from);
      renumber(copy.to);
    }
    std::ranges::stable_sort(planned_.copies, {}, &Copy::after);
  }

 private:
  [[nodiscard]] std::uint32_t index_for(TensorId id) const {
    return indices_.at(original_[id].name);
  }

  void restore_input(const TieRoute& route, std::uint32_t index) {
    Placement& input = planned_.tensors[index];
    input.alias = AliasKind::none;
    input.role = input.role == Role::output ? Role::input_output : Role::input;
    if (route.kind == Kind::stays) input.upper = std::ssize(planned_.order);
    planned_.tied.push_back({index, route.home});
  }

  std::uint32_t restore_copy(const TieRoute& route, std::uint32_t from) {
    const std::uint32_t to = indices_.at(copy_name(route));
    const auto after = static_cast<std::uint32_t>(std::ranges::find(planned_.order, route.op) -
                                                  planned_.order.begin());
    planned_.tensors[to].name = planned_.tensors[from].name;
    std::erase(planned_.steps[after].outputs, to);
    planned_.copies.push_back({from, to, after});
    return to;
  }

  /// They follow the operator's own, and the first is a home.
  void cut_added_inputs() {
    for (Step& step : planned_.steps) {
      const auto is_home = [&](std::uint32_t index) -> bool { return is_home_[index]; };
      step.inputs.erase(std::ranges::find_if(step.inputs, is_home), step.inputs.end());
    }
  }

  const Graph& original_;
  PlannedGraph& planned_;
  std::map<std::string, std::uint32_t> indices_;
  std::vector<bool> is_home_;
};

}  // namespace

TiedGraph::TiedGraph(const Graph& graph, const Homes& homes, const Assumptions& assumed,
                     OrderPolicy order)
    : original_(graph), with_state_(graph) {
  if (homes.empty()) return;
  const Graph aliased = with_outputs_off_homes(with_aliasing(graph, assumed.aliasing));
  const Order given = given_order(aliased);
  routes_ = find_tie_routes(aliased, given, homes, assumed.aliasing);
  if (routes_.empty()) return;

  StateWriter writer(aliased, given, homes);
  for (const TieRoute& route : routes_) writer.add(route);
  with_state_ = std::move(writer).finish();

  const bool is_only_order = order == OrderPolicy::given && !has_several_streams(graph);
  if (is_only_order && !has_views_near_copies(with_state_, routes_)) return;
  StateWriter relaxer(aliased, given, homes);
  for (const TieRoute& route : routes_) relaxer.add_at_no_cost(route);
  relaxed_ = std::move(relaxer).finish();
}

void TiedGraph::restore(PlannedGraph& planned) const {
  if (routes_.empty()) return;
  TieRestorer restorer(original_, planned);
  for (const TieRoute& route : routes_) restorer.restore(route);
  restorer.finish();
}

}  // namespace memplan
