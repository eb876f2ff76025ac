#include "pipeline/tie_notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/messages.hpp"

namespace memplan {
namespace {

Bytes copied_bytes(const PlannedGraph& graph) {
  Bytes bytes = 0;
  for (const Copy& copy : graph.copies) bytes += graph.tensors[copy.from].bytes;
  return bytes;
}

void note_copies(std::span<const Graph> graphs, std::span<const PlannedGraph> planned,
                 std::vector<Diagnostic>& notes) {
  const auto most = std::ranges::max_element(planned, {}, copied_bytes);
  if (most->copies.empty()) return;
  const Bytes bytes = copied_bytes(*most);
  const std::string& first = most->tensors[most->copies.front().from].name;
  const bool varies = planned.size() > 1 || !most->domain.empty();
  const std::string cause =
      most->copies.size() == 1
          ? fmt::format("the tied output {} cannot be written in its input's place", quote(first))
          : fmt::format("{} tied outputs, such as {}, cannot be written in their inputs' places",
                        most->copies.size(), quote(first));
  notes.push_back(diagnose(
      {graphs[static_cast<std::size_t>(most - planned.begin())].source()},
      fmt::format(
          "a run copies {}{} bytes ({}), because {}; the executor must make the plan's copies",
          varies ? "up to " : "", bytes, human_bytes(bytes), cause),
      Code::other, {first}));
}

void note_untied_names(std::span<const Graph> graphs, std::vector<Diagnostic>& notes) {
  std::map<std::string_view, const Graph*> readers;
  for (const Graph& graph : graphs) {
    for (const TensorId id : graph.inputs()) {
      if (graph[id].kind == TensorKind::transient) readers.emplace(graph[id].name, &graph);
    }
  }
  for (const Graph& graph : graphs) {
    for (const Tie& tie : graph.ties()) readers.erase(tie.input);
  }
  for (const Graph& graph : graphs) {
    for (const TensorId id : graph.outputs()) {
      const std::string& name = graph[id].name;
      const auto reader = readers.find(name);
      const bool is_own_input = std::ranges::count(graph.inputs(), id) > 0;
      if (reader == readers.end() || is_own_input) continue;
      notes.push_back(diagnose(
          {graph.source()},
          fmt::format("its output {} has the name of an input of {}, but each has a place of its "
                      "own; to carry it over, give {}",
                      quote(name), quote(reader->second->name()),
                      mention(OptionId::ties, fmt::format("{0}={0}", name))),
          Code::other, {name}));
      return;
    }
  }
}

}  // namespace

std::vector<Diagnostic> notes_on_ties(std::span<const Graph> graphs,
                                      std::span<const PlannedGraph> planned) {
  std::vector<Diagnostic> notes;
  note_copies(graphs, planned, notes);
  if (graphs.size() > 1) note_untied_names(graphs, notes);
  return notes;
}

}  // namespace memplan
