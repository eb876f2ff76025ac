#include "memplan/plan_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/assumptions.hpp"
#include "model/boxes.hpp"
#include "model/graph_data.hpp"
#include "model/memories.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

/// All that the input knows of each name's placement, which is everything but the offset.
struct KnownTensors {
  std::unordered_map<std::string, Placement> by_name;
  Bytes base_alignment = 1;

  void add(const Graph& graph) {
    for (const Body& body : graph.bodies()) {
      add(body.graph);
      for (const Body::DirectOutput& direct : body.direct_outputs)
        by_name[direct.name].bytes = direct.bytes;
    }
    for (const Tensor& tensor : graph.tensors()) {
      // A body may have an external tensor of the same name.
      if (tensor.kind == TensorKind::external && by_name.contains(tensor.name)) continue;
      by_name[tensor.name] = {.bytes = tensor.bytes};
      base_alignment = std::max(base_alignment, tensor.alignment);
    }
    for (const Operator& op : graph.operators()) {
      if (op.workspace > 0) by_name[workspace_name(op)].bytes = op.workspace;
    }
  }

  void add(const Problem& problem) {
    for (const Buffer& buffer : problem.buffers()) {
      by_name[buffer.name] = {.bytes = buffer.bytes, .lower = buffer.lower, .upper = buffer.upper};
      // A table's alignments need not be powers of two.
      base_alignment = std::max(base_alignment, buffer.alignment & (~buffer.alignment + 1));
    }
  }

  [[nodiscard]] Placement placement(const std::string& name, Bytes offset,
                                    std::optional<Bytes> bytes) const {
    const auto known = by_name.find(name);
    if (known == by_name.end() && !bytes) {
      fail_at({},
              fmt::format("the input gives no size for {}; check the name, or give its size",
                          quote(name)),
              Code::unknown_tensor, {name});
    }
    Placement placed = known == by_name.end() ? Placement() : known->second;
    placed.name = name;
    placed.offset = offset;
    placed.bytes = bytes.value_or(placed.bytes);
    if (!checked_add(placed.offset, placed.bytes)) {
      fail_at({},
              fmt::format("{} ends past the limit of {}; check its offset", quote(name),
                          max_bytes_text),
              Code::outside_arena, {name});
    }
    return placed;
  }
};

void add_gaps(const Problem& problem, PlannedGraph& planned) {
  std::unordered_map<std::string_view, std::uint32_t> with_gaps;
  for (const Gap& gap : problem.gaps())
    with_gaps.emplace(problem.buffers()[gap.buffer].name, gap.buffer);
  for (std::size_t i = 0; i < planned.tensors.size(); ++i) {
    const auto found = with_gaps.find(planned.tensors[i].name);
    if (found != with_gaps.end()) copy_gaps(found->second, problem.gaps(), i, planned.gaps);
  }
}

void set_memories(std::map<std::string, std::uint32_t> memories, std::size_t count,
                  PlannedGraph& planned) {
  for (Placement& tensor : planned.tensors) {
    if (const auto entry = memories.extract(tensor.name)) tensor.memory = entry.mapped();
    if (tensor.memory < std::max<std::size_t>(count, 1)) continue;
    throw Error(fmt::format("{} is in memory {}, but the settings have {}", quote(tensor.name),
                            tensor.memory, count));
  }
  if (!memories.empty())
    throw Error(quote(memories.begin()->first) + " has a memory but no offset; place it");
}

PlannedGraph without_tensors(const Graph& graph) {
  PlannedGraph planned{.name = graph.name(),
                       .dims = graph.dims(),
                       .dynamic = origin_of(graph).dynamic,
                       .domain = graph.domain()};
  for (std::uint32_t op = 0; op < graph.operators().size(); ++op) {
    planned.order.push_back(origin_of(graph).node_of(op));
  }
  return planned;
}

}  // namespace

PlanBuilder::PlanBuilder(Input input) : input_(std::move(input)) {
  const auto* graphs = std::get_if<std::vector<Graph>>(&input_);
  parts_.resize(graphs == nullptr ? 1 : graphs->size());
  if (parts_.empty()) throw Error("there is no graph to make a plan of; give at least one");
}

PlanBuilder::PlanBuilder(const Graph& graph) : PlanBuilder(Input(std::vector{graph})) {}

PlanBuilder::Part& PlanBuilder::part(std::size_t graph) {
  if (graph < parts_.size()) return parts_[graph];
  throw Error(fmt::format("there is no graph {}, as the input has {}", graph, parts_.size()));
}

void PlanBuilder::place(TensorId tensor, Bytes offset, std::size_t graph) {
  Part& own = part(graph);
  const auto* graphs = std::get_if<std::vector<Graph>>(&input_);
  if (graphs == nullptr) throw Error("a table has no tensor ids; place its buffers by name");
  own.entries.push_back({(*graphs)[graph][tensor].name, offset});
}

void PlanBuilder::place(std::string name, Bytes offset, std::optional<Bytes> bytes,
                        std::size_t graph) {
  part(graph).entries.push_back({std::move(name), offset, bytes});
}

void PlanBuilder::set_memory(std::string name, std::uint32_t memory, std::size_t graph) {
  part(graph).memories[std::move(name)] = memory;
}

void PlanBuilder::set_order(std::vector<std::uint32_t> order, std::size_t graph) {
  part(graph).order = std::move(order);
}

Plan PlanBuilder::build(const PlanSettings& settings) const {
  detail::PlanData plan{.strategy = settings.strategy,
                        .alignment = checked_alignment(settings.alignment),
                        .base_alignment = settings.alignment,
                        .aliasing = Aliasing::none};
  const auto* graphs = std::get_if<std::vector<Graph>>(&input_);
  Bytes highest_end = 0;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    KnownTensors known;
    PlannedGraph& planned = plan.graphs.emplace_back();
    if (graphs != nullptr) {
      known.add((*graphs)[i]);
      planned = without_tensors((*graphs)[i]);
    } else {
      known.add(std::get<Problem>(input_));
      planned.name = std::get<Problem>(input_).name();
    }
    planned.order = parts_[i].order.value_or(planned.order);
    for (const auto& [name, offset, bytes] : parts_[i].entries) {
      const Placement& placed = planned.tensors.emplace_back(known.placement(name, offset, bytes));
      highest_end = std::max(highest_end, placed.offset + placed.bytes);
    }
    if (graphs == nullptr) add_gaps(std::get<Problem>(input_), planned);
    set_memories(parts_[i].memories, settings.memories.size(), planned);
    plan.loaded_with.gaps = !planned.gaps.empty();
    plan.base_alignment = std::max(plan.base_alignment, known.base_alignment);
  }
  plan.arena_bytes = settings.arena_bytes.value_or(align_up(highest_end, plan.alignment));
  if (!settings.memories.empty()) size_memories(settings.memories, plan);
  if (plan.arena_bytes > max_bytes) {
    throw Error(fmt::format("the arena passes the limit of {}; check its size", max_bytes_text));
  }
  if (graphs != nullptr) {
    const Assumptions assumed = assumptions_for(
        *graphs, {.aliasing = settings.aliasing, .input_policy = settings.input_policy});
    plan.aliasing = assumed.aliasing;
    plan.input_policy = assumed.input_policy;
    record_load_options(*graphs, plan);
  }
  return Plan(std::move(plan));
}

}  // namespace memplan
