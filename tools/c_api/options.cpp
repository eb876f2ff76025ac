#include "c_api/options.hpp"

#include <limits>
#include <utility>

#include "c_api/arguments.hpp"
#include "c_api/handles.hpp"
#include "memplan/text.hpp"

namespace memplan::c_api {
namespace {

NoteHandler note_handler(memplan_note_callback on_note, void* user_data) {
  if (on_note == nullptr) return {};
  return [=](const std::string& note) { on_note(user_data, note.c_str()); };
}

std::optional<Bytes> alignment_of(Bytes given) {
  return given == 0 ? std::nullopt : std::optional(given);
}

/// In C++ it is 0 that means one for each core, but here 0 has to be the default.
unsigned threads_of(std::int64_t given) {
  if (given < -1 || given > std::numeric_limits<unsigned>::max()) {
    refuse("threads", "is out of range; use a count, or -1 for one for each core");
  }
  if (given == -1) return 0;
  return given == 0 ? PlanOptions().threads : static_cast<unsigned>(given);
}

std::vector<ReservedRange> reserved_of(const memplan_reserved_range* first, std::uint64_t count) {
  std::vector<ReservedRange> ranges;
  for (const memplan_reserved_range& range : array(first, count, "reserved")) {
    ranges.push_back({text(range.memory), range.offset, range.bytes});
  }
  return ranges;
}

}  // namespace

std::vector<Memory> memories_of(const memplan_memory* first, std::uint64_t count) {
  std::vector<Memory> memories;
  for (const memplan_memory& memory : array(first, count, "memories")) {
    memories.push_back({.name = text(memory.name),
                        .capacity = if_given(memory.has_capacity, memory.capacity, "capacity"),
                        .alignment = alignment_of(memory.alignment)});
  }
  return memories;
}

std::vector<Graph> graphs_of(memplan_graph* const* first, std::uint64_t count) {
  std::vector<Graph> graphs;
  for (const memplan_graph* graph : array(first, count, "graphs")) {
    graphs.push_back(required(graph, "graphs[" + std::to_string(graphs.size()) + "]").value);
  }
  if (graphs.empty()) refuse("graph_count", "is 0; give at least one graph");
  return graphs;
}

std::optional<Aliasing> aliasing_of(std::uint32_t constant) {
  return enumerator_or_default(constant, Aliasing::none, "aliasing");
}

std::optional<InputPolicy> input_policy_of(std::uint32_t constant) {
  return enumerator_or_default(constant, InputPolicy::reuse, "input_policy");
}

LoadOptions load_options_of(const memplan_load_options* options) {
  const memplan_load_options given = read_options(options);
  LoadOptions converted{.dims = dims_of(given.dims, given.dim_count),
                        .external = texts_of(given.external, given.external_count, "external"),
                        .trace_device = text(given.trace_device),
                        .on_note = note_handler(given.on_note, given.user_data),
                        .signature = text(given.signature)};
  for (const memplan_shape& shape : array(given.shapes, given.shape_count, "shapes")) {
    add_once(converted.shapes, shape.tensor,
             {vector_of<std::uint64_t>(shape.extents, shape.rank, "extents"), text(shape.dtype)},
             "shapes");
  }
  for (const memplan_named_text& shape :
       array(given.shape_texts, given.shape_text_count, "shape_texts")) {
    const std::vector<TensorShape> buckets = parse_shapes(text(shape.text));
    if (buckets.size() != 1) refuse("shape_texts", "holds a list; load one graph for each shape");
    add_once(converted.shapes, shape.name, buckets.front(), "shape_texts");
  }
  for (const memplan_named_text& dim : array(given.dim_texts, given.dim_text_count, "dim_texts")) {
    const std::string name = text(dim.name);
    if (converted.dims.contains(name) || converted.domain.binds(name)) {
      refuse("dim_texts", "binds " + quote(name) + " again; remove one");
    }
    set_dim(name, text(dim.text), converted.dims, converted.domain);
  }
  converted.dynamic = enumerator(given.dynamic, DynamicPolicy::refuse, "dynamic");
  converted.slices = given.slices != 0;
  converted.overlap_ops = texts_of(given.overlap_ops, given.overlap_op_count, "overlap_ops");
  converted.overlap_by = enumerator(given.overlap_by, OverlapUnit::pixel, "overlap_by");
  converted.gaps = given.gaps != 0;
  converted.ties = texts_of(given.ties, given.tie_count, "ties");
  converted.domain.where = texts_of(given.where, given.where_count, "where");
  if (const auto count =
          if_given(given.has_in_place_ops, given.in_place_op_count, "in_place_ops")) {
    converted.in_place_ops = texts_of(given.in_place_ops, *count, "in_place_ops");
  }
  return converted;
}

PlanOptions plan_options_of(const memplan_plan_options* options) {
  const memplan_plan_options given = read_options(options);
  PlanOptions converted{.alignment = alignment_of(given.alignment),
                        .capacity = if_given(given.has_capacity, given.capacity, "capacity"),
                        .aliasing = aliasing_of(given.aliasing),
                        .input_policy = input_policy_of(given.input_policy),
                        .order = enumerator(given.order, OrderPolicy::min_peak, "order"),
                        .threads = threads_of(given.threads),
                        .seed = given.seed,
                        .on_note = note_handler(given.on_note, given.user_data)};
  if (!text(given.strategy).empty()) converted.strategy = given.strategy;
  converted.effort = if_given(given.has_effort, given.effort, "effort").value_or(converted.effort);
  if (const auto seconds = if_given(given.has_time_limit, given.time_limit, "time_limit")) {
    converted.time_limit.emplace(*seconds);
  }
  converted.recompute = given.recompute != 0;
  converted.max_extra_cost =
      if_given(given.has_max_extra_cost, given.max_extra_cost, "max_extra_cost");
  converted.memories = memories_of(given.memories, given.memory_count);
  converted.reserved = reserved_of(given.reserved, given.reserved_count);
  if (given.on_progress != nullptr) {
    converted.on_progress = [given](const Progress& progress) {
      return given.on_progress(given.user_data, progress.best_arena, progress.lower_bound) != 0;
    };
  }
  return converted;
}

VerifyOptions verify_options_of(const memplan_verify_options* options) {
  const memplan_verify_options given = read_options(options);
  return {.alignment = alignment_of(given.alignment),
          .aliasing = aliasing_of(given.aliasing),
          .input_policy = input_policy_of(given.input_policy),
          .on_note = note_handler(given.on_note, given.user_data),
          .memories = memories_of(given.memories, given.memory_count),
          .reserved = reserved_of(given.reserved, given.reserved_count)};
}

}  // namespace memplan::c_api
