#include "memplan/convert.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/diagnostics.hpp"
#include "base/messages.hpp"
#include "export/graph_yaml.hpp"
#include "export/lifetime_csv.hpp"
#include "lower/lower.hpp"
#include "lower/tied_graph.hpp"
#include "model/graph_edits.hpp"
#include "model/import_notes.hpp"
#include "model/problem_data.hpp"
#include "pipeline/plan_bodies.hpp"
#include "schedule/order.hpp"

namespace memplan {
namespace {

/// The graph with its aliasing and its bodies' workspaces spelt out, as the graph format can hold
/// it. The assumptions become its defaults, so it gives the same arena.
Graph spelt_out(const Graph& graph, const PlanOptions& options, const Assumptions& assumed) {
  const Graph flat = plan_bodies(graph, options, assumed).graph;
  detail::GraphData data = detail::GraphData::of(with_aliasing(flat, assumed.aliasing));
  if (assumed.aliasing != Aliasing::all) {
    for (Operator& op : data.operators) op.in_place.clear();
  }
  // The graph format has no other way to say why these run once.
  for (const OperatorId id : origin_of(graph).unrepeatable)
    data.operators[index_of(id)].may_recompute = false;
  for (const Body& body : graph.bodies()) data.operators[index_of(body.op)].may_recompute = false;
  data.defaults = {assumed.alignment, assumed.aliasing, assumed.input_policy};
  if (const auto note = note_on_dynamic_tensors(graph)) send_note(options, *note);
  if (const std::size_t bounded = data.origin.bounded.size(); bounded > 0) {
    send_note(options, {graph.source()},
              fmt::format("for {} whose size depends on data, the worst case is written as a fixed "
                          "size, so a plan of the result will mark none as bounded",
                          counted(bounded, "tensor")));
  }
  return std::move(data).into_graph();
}

}  // namespace

Problem lifetimes_of(const Graph& graph, const PlanOptions& options) {
  const Assumptions assumed = assumptions_for({&graph, 1}, options);
  const TiedGraph tied(graph, find_homes({&graph, 1}), assumed, OrderPolicy::given);
  const Graph flat = spelt_out(tied.with_state(), options, assumed);
  if (has_slices_or_overlaps(flat)) {
    send_note(options, {graph.source()},
              "a table of lifetimes cannot hold slices and overlaps, so it may need a larger "
              "arena; a .yaml keeps them");
  }
  if (names_memories(flat)) {
    send_note(options, {graph.source()},
              "the table leaves out which memories its tensors may lie in; a .yaml keeps that");
  }
  const Problem blocks = lower({flat, given_order(flat)}, assumed).problem;
  if (detail::ProblemData::of(blocks).streams) {
    fail_at({graph.source()},
            "a table of lifetimes cannot say what runs at once on several streams; write the "
            "graph as .yaml, or put its operators on one stream");
  }
  std::vector<Buffer> buffers(blocks.buffers().begin(), blocks.buffers().end());
  for (Buffer& buffer : buffers) {
    buffer.bytes = align_up(buffer.bytes, assumed.alignment);
    buffer.alignment = std::max(buffer.alignment, assumed.alignment);
  }
  return Problem(std::move(buffers), graph.name(), graph.source());
}

std::string export_graph(const Graph& graph, const std::filesystem::path& name,
                         const PlanOptions& options, OptionSpeller spell) {
  const FileFormat format = output_format(name);
  if (format == FileFormat::csv) return lifetime_csv(lifetimes_of(graph, options), name);
  if (format != FileFormat::yaml) {
    fail_at({name.string()},
            "a graph is written as .yaml, or its lifetimes as .csv; change the extension");
  }
  return graph_yaml(spelt_out(graph, options, assumptions_for({&graph, 1}, options)), name, spell);
}

}  // namespace memplan
