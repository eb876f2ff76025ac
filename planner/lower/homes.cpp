#include "lower/homes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/messages.hpp"

namespace memplan {
namespace {

void make_room(Home& home, const Tensor& tensor) {
  home.bytes = std::max(home.bytes, tensor.bytes);
  home.alignment = std::max(home.alignment, tensor.alignment);
}

void add_input(Home& home, const Tensor& input, const Graph& graph) {
  const auto fail = [&](std::string_view problem) {
    fail_at({graph.source(), input.line},
            fmt::format("the input {} is tied, but {}", quote(input.name), problem),
            Code::invalid_graph, {input.name});
  };
  if (input.kind != TensorKind::transient) fail("is external or state; drop that, or the tie");
  if (home.pin && input.offset && home.pin != input.offset) {
    fail("is pinned elsewhere in another graph; make the graphs agree");
  }
  make_room(home, input);
  if (input.offset) home.pin = input.offset;
}

}  // namespace

Homes find_homes(std::span<const Graph> graphs) {
  Homes homes;
  for (const Graph& graph : graphs) {
    for (const Tie& tie : graph.ties()) make_room(homes[tie.input], graph[tie.output]);
  }
  if (homes.empty()) return homes;

  std::set<std::string_view> inputs;
  for (const Graph& graph : graphs) {
    for (const TensorId id : graph.inputs()) {
      inputs.insert(graph[id].name);
      const auto home = homes.find(graph[id].name);
      if (home != homes.end()) add_input(home->second, graph[id], graph);
    }
  }
  for (const Graph& graph : graphs) {
    for (const Tie& tie : graph.ties()) {
      if (inputs.contains(tie.input)) continue;
      const Tensor& output = graph[tie.output];
      const std::vector<std::string_view> known(inputs.begin(), inputs.end());
      const auto match = nearest(tie.input, known);
      fail_at(
          {graph.source(), output.line},
          fmt::format("{} is tied to {}, which no graph of this plan has as an input; {}plan the "
                      "two graphs together",
                      quote(output.name), quote(tie.input),
                      match ? fmt::format("write {}, or ", quote(*match)) : ""),
          Code::invalid_graph, {output.name});
    }
  }
  return homes;
}

}  // namespace memplan
