#pragma once

#include <filesystem>
#include <string>

#include "memplan/files.hpp"
#include "memplan/planner.hpp"

// Converts a graph to other forms. Only the options for alignment, aliasing and inputs are used.
namespace memplan {

/// The blocks that `plan` would pack in the given order, each named after its first tensor, with
/// their sizes rounded up to the alignment. Throws `Error` for a graph on several streams, whose
/// tensors have no single lifetime.
[[nodiscard]] MEMPLAN_API Problem lifetimes_of(const Graph& graph, const PlanOptions& options = {});

/// Returns the contents for a file of this name: a graph file (.yaml), or those lifetimes (.csv).
/// Bodies become workspaces. A graph file opens with a comment on the options that give the same
/// arena.
[[nodiscard]] MEMPLAN_API std::string export_graph(const Graph& graph,
                                                   const std::filesystem::path& name,
                                                   const PlanOptions& options = {},
                                                   OptionSpeller spell = library_spelling);

/// Returns the whole graph as bytes, for a cache or another process. Later releases can restore
/// them.
[[nodiscard]] MEMPLAN_API std::string serialize_graph(const Graph& graph);
/// Throws `Error` if the bytes are not those of a valid graph.
[[nodiscard]] MEMPLAN_API Graph deserialize_graph(std::string_view bytes);

}  // namespace memplan
