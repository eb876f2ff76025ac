#include "memplan/tflite_micro.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "import/tflite/micro_graph.hpp"
#include "import/tflite/micro_sizes.hpp"
#include "import/tflite/offline_plan.hpp"
#include "import/tflite/reader.hpp"
#include "import/tflite/vela.hpp"
#include "lower/lifetimes.hpp"
#include "model/graph_edits.hpp"
#include "model/plan_bounds.hpp"
#include "model/plan_data.hpp"
#include "pack/occupancy.hpp"

namespace memplan {
namespace {

void refuse_if(bool is_given, std::string_view option, std::string_view reason) {
  if (!is_given) return;
  throw Error(fmt::format(
      "{}: TFLite Micro {}; leave the option out, or write a .json plan for another executor",
      option, reason));
}

void refuse_options(const LoadOptions& load, const PlanOptions& planning) {
  constexpr std::string_view fixed_shapes = "runs a model only at the shapes that it records";
  constexpr std::string_view not_in_place = "does not promise that a kernel can run in place";
  refuse_if(!load.domain.where.empty(), mention(OptionId::where), fixed_shapes);
  refuse_if(!load.dims.empty() || !load.domain.empty(), mention(OptionId::dims), fixed_shapes);
  refuse_if(!load.shapes.empty(), mention(OptionId::shapes), fixed_shapes);
  refuse_if(!load.external.empty(), mention(OptionId::external),
            "keeps inputs and outputs in its arena");
  refuse_if(!load.ties.empty(), mention(OptionId::ties), "makes no copy for a plan");
  refuse_if(load.dynamic == DynamicPolicy::bound, mention(OptionId::dynamic, "bound"),
            fixed_shapes);
  refuse_if(!load.signature.empty(), mention(OptionId::signature),
            "starts every run in the first subgraph");
  refuse_if(!load.trace_device.empty(), mention(OptionId::trace_device), "reads no profiler trace");
  refuse_if(load.slices, mention(OptionId::slices), "skips no copy of a join, a split or a slice");
  refuse_if(load.in_place_ops.has_value(), mention(OptionId::in_place_ops), not_in_place);
  refuse_if(planning.aliasing == Aliasing::all, mention(OptionId::aliasing, "all"), not_in_place);
  refuse_if(planning.order != OrderPolicy::given, mention(OptionId::order, "min-peak"),
            "runs the operators in the file's order");
  refuse_if(!planning.memories.empty(), mention(OptionId::memories),
            "has one arena for its tensors");
  refuse_if(!planning.reserved.empty(), mention(OptionId::reserved),
            "may put a scratch buffer in any free range");
  refuse_if(planning.recompute, mention(OptionId::recompute), "runs each operator once");
  refuse_if(planning.input_policy == InputPolicy::keep, mention(OptionId::input_policy, "keep"),
            "may put a scratch buffer over an input after its last read");
  refuse_if(planning.alignment && planning.alignment != tflite::micro_alignment,
            mention(OptionId::alignment), "aligns its arena and its tensors to 16 bytes");
}

tflite::MicroGraph read_graph(std::string_view file, const std::string& source,
                              const LoadOptions& load, const PlanOptions& planning) {
  refuse_options(load, planning);
  try {
    const tflite::Model model = tflite::parse_model(file, source);
    if (tflite::is_compiled_by_vela(model)) {
      fail_at({source},
              "Vela compiled this model, with its offsets built in; use it as it is, or plan it "
              "without " +
                  mention(OptionId::output) + " to see its arena");
    }
    tflite::check_can_take_plan(file, source);
    return tflite::micro_graph(model, {.source = source,
                                       .has_views = planning.aliasing != Aliasing::none,
                                       .on_note = load.on_note,
                                       .on_diagnostic = load.on_diagnostic,
                                       .overlap_ops = load.overlap_ops,
                                       .overlap_by = load.overlap_by});
  } catch (const tflite::Damage& damage) {
    tflite::fail_damaged(source, damage);
  }
}

std::vector<std::int32_t> embedded_offsets(std::string_view file, const std::string& source) {
  try {
    if (auto offsets = tflite::read_offline_plan(file)) return *std::move(offsets);
  } catch (const tflite::Damage& damage) {
    tflite::fail_damaged(source, damage);
  }
  fail_at({source},
          fmt::format("the model carries no plan; embed one with {}, or give a .json plan after it",
                      mention(OptionId::output)));
}

/// Its id, if an embedded plan gives it an offset.
std::optional<TensorId> placed_id(const tflite::MicroGraph& micro,
                                  const tflite::MicroTensor& tensor) {
  if (!tensor.id || tensor.answers_for_variable) return std::nullopt;
  return micro.graph[*tensor.id].kind == TensorKind::transient ? tensor.id : std::nullopt;
}

/// What the interpreter makes of a list with an offset for each of the model's tensors.
Plan plan_of_offsets(const tflite::MicroGraph& micro, std::span<const std::int32_t> offsets) {
  for (std::size_t i = 0; i < std::min(offsets.size(), micro.tensors.size()); ++i) {
    if (micro.tensors[i].answers_for_variable && offsets[i] != tflite::left_to_interpreter) {
      const std::string problem = fmt::format(
          "offset {} of its plan is not -1, so the interpreter gives no lasting memory to the "
          "variable with that index in a subgraph. Plan the model again",
          i);
      throw Error(diagnose({micro.graph.source()}, problem, Code::wrong_offset),
                  ErrorKind::wrong_plan);
    }
  }
  const auto is_placed_alike = [&](std::int32_t offset, const tflite::MicroTensor& tensor) {
    return placed_id(micro, tensor) ? offset >= 0 : offset == tflite::left_to_interpreter;
  };
  if (!std::ranges::equal(offsets, micro.tensors, is_placed_alike)) {
    throw Error(diagnose({micro.graph.source()},
                         "its plan does not place the same tensors that memplan would: it is "
                         "stale, or another tool's. Plan the model again",
                         Code::stale_plan),
                ErrorKind::wrong_plan);
  }

  detail::PlanData plan{.alignment = tflite::micro_alignment,
                        .base_alignment = tflite::micro_alignment,
                        .aliasing = Aliasing::views,
                        .input_policy = InputPolicy::reuse};
  PlannedGraph& planned = plan.graphs.emplace_back();
  planned.order.resize(micro.graph.operators().size());
  std::iota(planned.order.begin(), planned.order.end(), 0);
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const std::optional<TensorId> id = placed_id(micro, micro.tensors[i]);
    if (!id) continue;
    const Tensor& tensor = micro.graph[*id];
    const auto offset = static_cast<Bytes>(offsets[i]);
    planned.tensors.push_back({tensor.name, tensor.bytes, offset});
    plan.arena_bytes = std::max(plan.arena_bytes, align_up(offset + tensor.bytes, plan.alignment));
  }
  return Plan(std::move(plan));
}

/// The interpreter's own planner knows no views. It takes the tensors by falling size, the later of
/// two equals first, and puts each at the lowest offset that is free.
Bytes arena_by_interpreter(const tflite::MicroGraph& micro) {
  detail::GraphData data = detail::GraphData::of(micro.graph);
  for (Tensor& tensor : data.tensors) tensor.view_of.reset();
  const Graph graph = std::move(data).into_graph();
  const std::vector<Lifetime> lives =
      find_lifetimes(graph, StorageMap(graph), given_order(graph), InputPolicy::reuse);

  std::vector<TensorId> ids;
  for (const tflite::MicroTensor& tensor : micro.tensors) {
    if (tensor.id && graph[*tensor.id].kind == TensorKind::transient) ids.push_back(*tensor.id);
  }
  std::ranges::reverse(ids);
  const auto size_of = [&](TensorId id) {
    return align_up(graph[id].bytes, tflite::micro_alignment);
  };
  std::ranges::stable_sort(ids, std::greater<>(), size_of);

  Occupancy taken(static_cast<std::uint32_t>(tick_of_step(graph.operators().size())) + 1);
  Bytes arena = 0;
  for (const TensorId id : ids) {
    const auto [lower, upper] = lives[index_of(id)];
    const Item item{{static_cast<std::uint32_t>(lower), static_cast<std::uint32_t>(upper)},
                    size_of(id)};
    const Bytes offset = taken.lowest_fit(item, 0);
    taken.take(item, offset);
    arena = std::max(arena, offset + item.size);
  }
  return arena;
}

}  // namespace

struct MicroModel::Parsed {
  Parsed(const InputFile& given, const LoadOptions& load, const PlanOptions& planning)
      : file(tflite::map_model(given).bytes()),
        micro(read_graph(file, given.path.string(), load, planning)),
        options(planning) {
    options.aliasing = planning.aliasing.value_or(Aliasing::views);
  }

  /// A copy, so that the planned model may be written over the file that it came from.
  std::string file;
  tflite::MicroGraph micro;
  PlanOptions options;
};

MicroModel::MicroModel(const InputFile& file, const LoadOptions& load, const PlanOptions& planning)
    : parsed_(std::make_shared<const Parsed>(file, load, planning)) {}

const Graph& MicroModel::graph() const { return parsed_->micro.graph; }
const PlanOptions& MicroModel::options() const { return parsed_->options; }

Bytes MicroModel::bytes_without_plan() const { return arena_by_interpreter(parsed_->micro); }

std::optional<Diagnostic> MicroModel::note_if_no_gain(const Plan& plan) const {
  const Bytes own = bytes_without_plan();
  if (plan.arena_bytes() < own) return std::nullopt;
  const std::string lever =
      has_slices_or_overlaps(graph())
          ? ""
          : ", or see whether its kernels allow " + mention(OptionId::overlap_ops);
  return diagnose(
      {graph().source()},
      fmt::format(
          "the plan gains nothing: the interpreter's own planner fits these tensors in {} bytes, "
          "and may fit scratch buffers better; use the model without a plan{}",
          own, lever));
}

std::string MicroModel::with_plan(const Plan& plan) const {
  require_tensors_inside_arena(plan);
  if (plan.arena_bytes() > tflite::micro_largest_arena) {
    fail_at({graph().source()},
            fmt::format("the arena takes {} bytes, and TFLite Micro's offsets end at 2 GiB; "
                        "convert the model with smaller inputs",
                        plan.arena_bytes()));
  }
  std::vector<std::int32_t> offsets;
  for (const tflite::MicroTensor& tensor : parsed_->micro.tensors) {
    const std::optional<TensorId> id = placed_id(parsed_->micro, tensor);
    const std::optional<PlacementId> placed = id ? plan.find(graph()[*id].name) : std::nullopt;
    if (id && !placed) {
      const std::string& name = graph()[*id].name;
      const std::string problem = fmt::format(
          "the plan has no place for {}; plan this MicroModel's own graph", quote(name));
      throw Error(diagnose({graph().source()}, problem, Code::missing_tensor, {name}),
                  ErrorKind::wrong_plan);
    }
    offsets.push_back(placed ? static_cast<std::int32_t>(plan[*placed].offset)
                             : tflite::left_to_interpreter);
  }
  // The plan may be anyone's, and only its offsets reach the interpreter.
  const std::vector<Violation> violations =
      verify(embedded_graph(), plan_of_offsets(parsed_->micro, offsets));
  if (!violations.empty()) {
    throw Error(reworded(violations.front(), "the plan would not be safe in TFLite Micro: "),
                ErrorKind::wrong_plan);
  }
  try {
    return tflite::with_offline_plan(parsed_->file, offsets);
  } catch (const tflite::Damage& damage) {
    tflite::fail_damaged(graph().source(), damage);
  }
}

Plan MicroModel::embedded_plan() const {
  return plan_of_offsets(parsed_->micro, embedded_offsets(parsed_->file, graph().source()));
}

Graph MicroModel::embedded_graph() const {
  std::vector<TensorId> left;
  for (const tflite::MicroTensor& tensor : parsed_->micro.tensors) {
    if (tensor.id && tensor.answers_for_variable) left.push_back(*tensor.id);
  }
  detail::GraphData data = detail::GraphData::of(graph());
  // Only an output may be both written and external.
  data.outputs.insert(data.outputs.end(), left.begin(), left.end());
  make_external(data, left);
  return std::move(data).into_graph();
}

}  // namespace memplan
