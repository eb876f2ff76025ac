
#include <algorithm>
#include <limits>
#include <utility>

#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "c_api/options.hpp"
#include "memplan/convert.hpp"
#include "memplan/model.hpp"

using namespace memplan;
using namespace memplan::c_api;

namespace {

Tensor tensor_of(const memplan_tensor& given) {
  check_below(given.line, Bytes{std::numeric_limits<std::uint32_t>::max()} + 1, "line");
  return {.name = text(given.name),
          .bytes = given.bytes,
          .kind = enumerator(given.kind, TensorKind::external, "kind"),
          .alignment = std::max<Bytes>(given.alignment, 1),
          .offset = if_given(given.has_offset, given.offset, "offset"),
          .view_of = if_given(given.has_view_of, TensorId{given.view_of}, "view_of"),
          .view_offset = given.view_offset,
          .line = static_cast<std::uint32_t>(given.line),
          .is_view_optional = given.is_view_optional != 0,
          .memories = texts_of(given.memories, given.memory_count, "memories")};
}

Operator operator_of(const memplan_operator& given) {
  Operator op{.name = text(given.name),
              .type = text(given.type),
              .inputs = vector_of<TensorId>(given.inputs, given.input_count, "inputs"),
              .outputs = vector_of<TensorId>(given.outputs, given.output_count, "outputs"),
              .updates = vector_of<TensorId>(given.updates, given.update_count, "updates"),
              .after = vector_of<OperatorId>(given.after, given.after_count, "after"),
              .workspace = given.workspace,
              .stream = given.stream,
              .line = given.line,
              .cost = if_given(given.has_cost, given.cost, "cost"),
              .may_recompute = given.runs_once == 0,
              .module = text(given.module)};
  for (const auto [output, input] : array(given.in_place, given.in_place_count, "in_place")) {
    op.in_place.push_back({TensorId{output}, TensorId{input}});
  }
  for (const auto [whole, part, offset] : array(given.slices, given.slice_count, "slices")) {
    op.slices.push_back({TensorId{whole}, TensorId{part}, offset});
  }
  for (const auto [output, input, lead] : array(given.overlaps, given.overlap_count, "overlaps")) {
    op.overlaps.push_back({TensorId{output}, TensorId{input}, lead});
  }
  return op;
}

Body body_of(const memplan_body& given) {
  Body body{.op = OperatorId{given.op}, .graph = required(given.graph, "graph").value};
  for (const memplan_direct_output& output :
       array(given.direct_outputs, given.direct_output_count, "direct_outputs")) {
    body.direct_outputs.push_back({text(output.name), output.bytes, text(output.outer_name)});
  }
  return body;
}

Buffer buffer_of(const memplan_buffer& given) {
  return {.name = text(given.name),
          .lower = given.lower,
          .upper = given.upper,
          .bytes = given.bytes,
          .alignment = std::max<Bytes>(given.alignment, 1),
          .offset = if_given(given.has_offset, given.offset, "offset"),
          .line = given.line};
}

Bytes traffic_of(const memplan_buffer& given) {
  return if_given(given.has_traffic, given.traffic, "traffic").value_or(given.bytes);
}

std::vector<std::string> memory_names_of(const memplan_buffer& given) {
  return texts_of(given.memories, given.memory_count, "memories");
}

Graph graph_of(const memplan_graph_parts& parts) {
  GraphBuilder builder(text(parts.name), text(parts.source));
  for (Tensor& tensor : parts_of(parts.tensors, parts.tensor_count, "tensors", tensor_of)) {
    builder.add_tensor(std::move(tensor));
  }
  for (Operator& op : parts_of(parts.operators, parts.operator_count, "operators", operator_of)) {
    builder.add_operator(std::move(op));
  }
  for (const std::uint32_t index : array(parts.inputs, parts.input_count, "inputs")) {
    builder.add_input(TensorId{index});
  }
  for (const std::uint32_t index : array(parts.outputs, parts.output_count, "outputs")) {
    builder.add_output(TensorId{index});
  }
  for (Body& body : parts_of(parts.bodies, parts.body_count, "bodies", body_of)) {
    builder.add_body(std::move(body));
  }
  for (const memplan_tie& tie : array(parts.ties, parts.tie_count, "ties")) {
    check_below(tie.output, parts.tensor_count, "output");
    builder.add_tie({static_cast<TensorId>(tie.output), required_text(tie.input, "input")});
  }
  builder.set_state_owner(text(parts.state_owner));
  builder.set_dims(dims_of(parts.dims, parts.dim_count));
  return builder.build();
}

/// With what the buffers say of several memories, if they say anything.
Problem problem_of_buffers(const memplan_problem_parts& parts) {
  const auto column = [&](auto convert) {
    return parts_of(parts.buffers, parts.buffer_count, "buffers", convert);
  };
  Problem problem(column(buffer_of), text(parts.name), text(parts.source));
  std::vector<Bytes> traffic = column(traffic_of);
  if (!std::ranges::equal(traffic, problem.buffers(), {}, {}, &Buffer::bytes)) {
    problem = problem.with_traffic(std::move(traffic));
  }
  std::vector<std::vector<std::string>> memories = column(memory_names_of);
  if (std::ranges::all_of(memories, &std::vector<std::string>::empty)) return problem;
  return problem.with_memories(std::move(memories));
}

Problem problem_of(const memplan_problem_parts& parts) {
  Problem problem = problem_of_buffers(parts);
  std::vector<Gap> gaps;
  for (const auto [buffer, lower, upper, begin, end] : array(parts.gaps, parts.gap_count, "gaps")) {
    check_below(buffer, parts.buffer_count, "buffer");
    gaps.push_back({static_cast<std::uint32_t>(buffer), lower, upper, begin, end});
  }
  std::vector<Anchor> anchors;
  for (const auto [buffer, base, distance] : array(parts.anchors, parts.anchor_count, "anchors")) {
    anchors.push_back({buffer, base, distance});
  }
  std::vector<Conflict> conflicts;
  for (const auto [buffer, other] : array(parts.conflicts, parts.conflict_count, "conflicts")) {
    conflicts.push_back({buffer, other});
  }
  if (!conflicts.empty()) problem = problem.with_conflicts(std::move(conflicts));
  if (!gaps.empty()) problem = problem.with_gaps(std::move(gaps));
  return anchors.empty() ? problem : problem.with_anchors(std::move(anchors));
}

}  // namespace

memplan_status memplan_tensor_bytes(const uint64_t* extents, uint64_t rank, const char* dtype,
                                    uint64_t* bytes, memplan_error** error) {
  return guarded(error, [&] {
    required(bytes, "bytes") =
        tensor_bytes(vector_of<std::uint64_t>(extents, rank, "extents"), text(dtype));
  });
}

memplan_status memplan_graph_create(const memplan_graph_parts* parts, memplan_graph** graph,
                                    memplan_error** error) {
  return guarded(error, [&] {
    memplan_graph*& result = cleared(graph, "graph");
    result = new memplan_graph{graph_of(read_struct(parts, "parts"))};
  });
}

memplan_status memplan_graph_load(const char* path, const memplan_load_options* options,
                                  memplan_graph** graph, memplan_error** error) {
  return guarded(error, [&] {
    memplan_graph*& result = cleared(graph, "graph");
    result = new memplan_graph{load_graph(required_text(path, "path"), load_options_of(options))};
  });
}

memplan_status memplan_graph_parse(const char* name, const void* data, uint64_t size,
                                   const memplan_load_options* options, memplan_graph** graph,
                                   memplan_error** error) {
  return guarded(error, [&] {
    memplan_graph*& result = cleared(graph, "graph");
    const Model model(file_in_memory(name, data, size));
    result = new memplan_graph{model.graph(load_options_of(options))};
  });
}

memplan_status memplan_graph_serialize(const memplan_graph* graph, memplan_bytes** bytes,
                                       memplan_error** error) {
  return guarded(error, [&] {
    memplan_bytes*& result = cleared(bytes, "bytes");
    result = new memplan_bytes{serialize_graph(required(graph, "graph").value)};
  });
}

memplan_status memplan_graph_deserialize(const void* data, uint64_t size, memplan_graph** graph,
                                         memplan_error** error) {
  return guarded(error, [&] {
    memplan_graph*& result = cleared(graph, "graph");
    result = new memplan_graph{deserialize_graph(bytes_of(data, size))};
  });
}

void memplan_graph_destroy(memplan_graph* graph) { delete graph; }

memplan_status memplan_problem_create(const memplan_problem_parts* parts, memplan_problem** problem,
                                      memplan_error** error) {
  return guarded(error, [&] {
    memplan_problem*& result = cleared(problem, "problem");
    result = new memplan_problem{problem_of(read_struct(parts, "parts"))};
  });
}

memplan_status memplan_problem_load(const char* path, const memplan_load_options* options,
                                    memplan_problem** problem, memplan_error** error) {
  return guarded(error, [&] {
    memplan_problem*& result = cleared(problem, "problem");
    result =
        new memplan_problem{load_problem(required_text(path, "path"), load_options_of(options))};
  });
}

memplan_status memplan_problem_parse(const char* name, const void* data, uint64_t size,
                                     const memplan_load_options* options, memplan_problem** problem,
                                     memplan_error** error) {
  return guarded(error, [&] {
    memplan_problem*& result = cleared(problem, "problem");
    const Model model(file_in_memory(name, data, size));
    result = new memplan_problem{model.problem(load_options_of(options))};
  });
}

void memplan_problem_destroy(memplan_problem* problem) { delete problem; }
