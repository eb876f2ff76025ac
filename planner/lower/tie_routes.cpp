#include "lower/tie_routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "model/graph_data.hpp"
#include "schedule/storage_map.hpp"

namespace memplan {
namespace {

using Position = std::uint32_t;

std::map<std::string_view, TensorId> inputs_by_name(const Graph& graph) {
  std::map<std::string_view, TensorId> inputs;
  for (const TensorId id : graph.inputs()) inputs.emplace(graph[id].name, id);
  return inputs;
}

/// The inputs that the graph's own ties replace by something else.
std::set<TensorId> replaced_inputs(const Graph& graph, const StorageMap& storages) {
  const auto inputs = inputs_by_name(graph);
  std::set<TensorId> replaced;
  for (const auto& [output, name] : graph.ties()) {
    const auto input = inputs.find(name);
    if (input == inputs.end()) continue;
    const bool is_there = storages.storage(output) == input->second && storages.offset(output) == 0;
    if (!is_there) replaced.insert(input->second);
  }
  return replaced;
}

class Router {
 public:
  Router(const Graph& graph, const Order& order, Aliasing aliasing)
      : graph_(graph),
        order_(order),
        aliasing_(aliasing),
        storages_(graph),
        writers_(graph.tensors().size()),
        users_(writers_.size()),
        updaters_(writers_.size()) {
    for (Position position = 0; position < order.size(); ++position) {
      const Operator& op = at(position);
      for (const TensorId id : op.outputs) writers_[index_of(id)] = position;
      for (const TensorId id : op.inputs) users_[storage_of(id)].push_back(position);
      for (const TensorId id : op.updates) {
        users_[storage_of(id)].push_back(position);
        updaters_[storage_of(id)].push_back(position);
      }
    }
    refuse_outputs_on_replaced_inputs();
  }

  void choose(TieRoute& route, TensorId output) const {
    route.output = output;
    if (storages_.storage(output) == route.input) return;
    std::vector<Position> earlier;
    if (route.input && graph_[*route.input].bytes > 0) earlier = users_[index_of(*route.input)];

    const Tensor& tensor = graph_[output];
    const std::optional<Position> writer = writers_[index_of(output)];
    if (writer && (!tensor.view_of || tensor.is_view_optional)) {
      if (route.input && !earlier.empty() && earlier.back() == *writer) {
        route.overwritten = overwritable(at(*writer), output, *route.input);
      }
      if (earlier.empty() || earlier.back() < *writer || route.overwritten) {
        settle(route, TieRoute::Kind::written, *writer, earlier);
        return;
      }
    }
    if (order_.empty()) fail(tensor, "must be copied to its home, but the graph has no operator");
    std::ranges::copy(updaters_[storage_of(output)], std::back_inserter(earlier));
    earlier.push_back(writer.value_or(writers_[storage_of(output)].value_or(0)));
    settle(route, TieRoute::Kind::copied, std::ranges::max(earlier), earlier);
  }

 private:
  [[nodiscard]] const Operator& at(Position position) const {
    return graph_.operators()[order_[position]];
  }
  [[nodiscard]] std::size_t storage_of(TensorId id) const {
    return index_of(storages_.storage(id));
  }

  [[noreturn]] void fail(const Tensor& output, std::string_view problem) const {
    fail_at({graph_.source(), output.line},
            fmt::format("the output {} {}; give it an operator that copies it, or drop the tie",
                        quote(output.name), problem),
            Code::invalid_graph, {output.name});
  }

  void refuse_outputs_on_replaced_inputs() const {
    const std::set<TensorId> replaced = replaced_inputs(graph_, storages_);
    for (const TensorId id : graph_.outputs()) {
      const TensorId storage = storages_.storage(id);
      if (!replaced.contains(storage)) continue;
      fail(graph_[id],
           fmt::format("lies in {}, which a tie replaces", quote(graph_[storage].name)));
    }
  }

  /// The name by which the operator reads the input, if it has one only and may overwrite that.
  [[nodiscard]] std::optional<TensorId> overwritable(const Operator& op, TensorId output,
                                                     TensorId input) const {
    const auto is_in_input = [&](TensorId id) { return storages_.storage(id) == input; };
    const auto read = std::ranges::find_if(op.inputs, is_in_input);
    if (aliasing_ != Aliasing::all || read == op.inputs.end()) return std::nullopt;
    const auto is_another_name = [&](TensorId id) { return is_in_input(id) && id != *read; };
    const auto permits = [&](InPlace pair) { return pair.output == output && pair.input == *read; };
    const bool fits = *read == input ||
                      (storages_.offset(*read) == 0 && graph_[output].bytes <= graph_[*read].bytes);
    const bool is_safe = fits && graph_[output].bytes > 0 && !graph_[output].view_of &&
                         std::ranges::any_of(op.in_place, permits) &&
                         std::ranges::none_of(op.inputs, is_another_name) &&
                         std::ranges::none_of(op.updates, is_in_input) &&
                         std::ranges::none_of(op.outputs, is_in_input);
    return is_safe ? std::optional(*read) : std::nullopt;
  }

  void settle(TieRoute& route, TieRoute::Kind kind, Position position,
              std::span<const Position> earlier) const {
    route.kind = kind;
    route.op = order_[position];
    for (const Position other : earlier) {
      if (other != position) route.after.push_back(OperatorId{order_[other]});
    }
  }

  const Graph& graph_;
  const Order& order_;
  Aliasing aliasing_;
  StorageMap storages_;
  std::vector<std::optional<Position>> writers_;
  /// For each storage, in rising order.
  std::vector<std::vector<Position>> users_;
  std::vector<std::vector<Position>> updaters_;
};

}  // namespace

Graph with_outputs_off_homes(const Graph& graph) {
  const StorageMap storages(graph);
  const std::set<TensorId> replaced = replaced_inputs(graph, storages);
  detail::GraphData data = detail::GraphData::of(graph);
  for (const TensorId id : graph.outputs()) {
    Tensor& tensor = data.tensors[index_of(id)];
    if (tensor.is_view_optional && replaced.contains(storages.storage(id))) tensor.view_of.reset();
  }
  return std::move(data).into_graph();
}

std::vector<TieRoute> find_tie_routes(const Graph& graph, const Order& order, const Homes& homes,
                                      Aliasing aliasing) {
  std::map<std::string_view, TieRoute> by_home;
  for (const auto& [name, id] : inputs_by_name(graph)) {
    if (homes.contains(name)) by_home[name].input = id;
  }
  const Router router(graph, order, aliasing);
  for (const Tie& tie : graph.ties()) router.choose(by_home[tie.input], tie.output);

  std::vector<TieRoute> routes;
  for (auto& [name, route] : by_home) routes.emplace_back(std::move(route)).home = name;
  return routes;
}

}  // namespace memplan
