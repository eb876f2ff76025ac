// The lifetimes here are the interpreter's own. It fits scratch buffers, and the tensors that are
// left to it, around the planned ones by those lifetimes, so a plan must rely on no longer ones.

#include "import/tflite/micro_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/arithmetic.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "import/sharing.hpp"
#include "import/tflite/access_patterns.hpp"
#include "import/tflite/micro_sizes.hpp"
#include "import/tflite/results.hpp"
#include "import/tflite/slots.hpp"
#include "model/graph_data.hpp"

namespace memplan::tflite {
namespace {

std::vector<Table::Slot> callee_slots(const Operator& op) {
  if (op.builtin == "CALL_ONCE") return {call_once_slot::init_subgraph_index};
  if (op.builtin == "IF") return {if_slot::then_subgraph_index, if_slot::else_subgraph_index};
  if (op.builtin == "WHILE") {
    return {while_slot::cond_subgraph_index, while_slot::body_subgraph_index};
  }
  return {};
}

/// The subgraphs that the interpreter runs within the operator.
std::vector<std::size_t> callees(const Model& model, const Operator& op) {
  std::vector<std::size_t> found;
  for (const Table::Slot slot : callee_slots(op)) {
    const std::uint32_t subgraph = op.options.uint32(slot);
    if (subgraph == 0 || subgraph >= model.subgraphs.size()) {
      throw Damage(fmt::format("an operator {} calls subgraph {}", op.builtin, subgraph));
    }
    found.push_back(subgraph);
  }
  return found;
}

constexpr int several_calls = 2;

/// From how many places each subgraph is reached: 0, 1, or `several_calls`. Counting stops there,
/// so recursion ends, and what a shared subgraph calls is shared too.
std::vector<int> count_calls(const Model& model, std::size_t start) {
  std::vector<int> calls(model.subgraphs.size());
  std::vector<std::size_t> pending{start};
  while (!pending.empty()) {
    const std::size_t subgraph = pending.back();
    pending.pop_back();
    if (calls[subgraph] == several_calls) continue;
    ++calls[subgraph];
    for (const Operator& op : model.subgraphs[subgraph].operators) {
      std::ranges::copy(callees(model, op), std::back_inserter(pending));
    }
  }
  return calls;
}

bool lies_in_arena(const Tensor& tensor) { return !tensor.is_constant && !tensor.is_variable; }

std::string prefix_of(std::size_t subgraph) {
  return subgraph == 0 ? "" : fmt::format("subgraph{}/", subgraph);
}

/// Writes the model out as one list of steps, with each called subgraph in its caller's place.
class Flattener {
 public:
  Flattener(const Model& model, const MicroOptions& options)
      : model_(model),
        options_(options),
        sharing_{.on_note = options.on_note,
                 .on_diagnostic = options.on_diagnostic,
                 .overlap_ops = options.overlap_ops,
                 .overlap_by = options.overlap_by},
        calls_(count_calls(model, options.start)),
        sizes_(model),
        graph_{.name = bare_name(options.source),
               .source = options.source,
               .defaults = {.alignment = micro_alignment,
                            .aliasing = Aliasing::views,
                            .input_policy = InputPolicy::reuse}} {
    for (const Subgraph& subgraph : model.subgraphs) {
      first_of_subgraph_.push_back(tensors_.size());
      tensors_.resize(tensors_.size() + subgraph.tensors.size());
    }
    mark_what_answers_for_variables();
  }

  MicroGraph flatten() && {
    const std::size_t start = options_.start;
    graph_.inputs = define_inputs(start);
    add_operators(start, 0);
    graph_.outputs = read(start, model_.subgraphs[start].outputs);
    note_what_is_left_out();
    note_unknown_overlap_types(graph_.operators, sharing_, options_.source);
    graph_.loaded_with = {.overlap_ops = options_.overlap_ops, .overlap_by = options_.overlap_by};
    return {std::move(graph_).into_graph(), std::move(tensors_)};
  }

 private:
  [[nodiscard]] const Tensor& record(std::size_t subgraph, std::int32_t tensor) const {
    return record_of(model_, subgraph, tensor);
  }

  /// The interpreter allocates a variable only if its offset is -1, but looks that up by the
  /// variable's index within its subgraph, as if every subgraph's offsets came first.
  void mark_what_answers_for_variables() {
    for (const Subgraph& subgraph : model_.subgraphs) {
      for (std::size_t i = 0; i < subgraph.tensors.size(); ++i) {
        if (subgraph.tensors[i].is_variable) tensors_[i].answers_for_variable = true;
      }
    }
  }

  MicroTensor& entry(std::size_t subgraph, std::int32_t tensor) {
    charge(work_per_item + record(subgraph, tensor).shape.size());
    return tensors_[first_of_subgraph_[subgraph] + static_cast<std::size_t>(tensor)];
  }

  std::optional<TensorId>& slot(std::size_t subgraph, std::int32_t tensor) {
    return entry(subgraph, tensor).id;
  }

  [[nodiscard]] bool is_planned(TensorId id) const {
    return graph_.tensors[index_of(id)].kind == TensorKind::transient;
  }

  void charge(std::size_t work) {
    work_ += work;
    if (work_ <= max_tflite_work) return;
    fail_at(
        {options_.source},
        fmt::format("the model passes the limit of about {} uses of tensors; plan a smaller one",
                    max_tflite_work / work_per_item));
  }

  TensorId define(std::size_t subgraph, std::int32_t tensor) {
    const Tensor& recorded = record(subgraph, tensor);
    charge(recorded.name.size());
    memplan::Tensor added{
        .name = fmt::format("{}{}:{}", prefix_of(subgraph), tensor, recorded.name),
        .kind = lies_in_arena(recorded) ? TensorKind::transient : TensorKind::external};
    try {
      added.bytes = recorded.is_constant ? recorded.data.size()
                                         : micro_bytes(recorded.dtype, sizes_.shape_of(recorded));
    } catch (const Error& error) {
      fail_at({options_.source},
              fmt::format("TFLite Micro cannot hold tensor {}: {}; convert the model again without "
                          "it, or with fixed, smaller shapes",
                          quote(added.name), error.what()));
    }
    graph_.tensors.push_back(std::move(added));
    return slot(subgraph, tensor).emplace(id_at<TensorId>(graph_.tensors.size() - 1));
  }

  std::vector<TensorId> define_inputs(std::size_t subgraph) {
    std::vector<TensorId> ids;
    for (const std::int32_t tensor : model_.subgraphs[subgraph].inputs) {
      if (slot(subgraph, tensor) || !lies_in_arena(record(subgraph, tensor))) continue;
      ids.push_back(define(subgraph, tensor));
    }
    return ids;
  }

  std::vector<TensorId> read(std::size_t subgraph, Int32s tensors) {
    std::vector<TensorId> ids;
    for (const std::int32_t tensor : tensors) {
      if (tensor == omitted) continue;
      const std::optional<TensorId> known = slot(subgraph, tensor);
      ids.push_back(known ? *known : define(subgraph, tensor));
      // With neither data nor a writer, it is live from the start.
      if (!known && is_planned(ids.back())) graph_.inputs.push_back(ids.back());
    }
    return ids;
  }

  std::vector<TensorId> write(std::size_t subgraph, Int32s tensors, std::string_view op_name) {
    std::vector<TensorId> ids;
    for (const std::int32_t tensor : tensors) {
      charge(work_per_item);
      if (tensor == omitted || record(subgraph, tensor).is_variable) continue;
      if (slot(subgraph, tensor) || record(subgraph, tensor).is_constant) {
        throw Damage(
            fmt::format("operator {} writes tensor {}, which is a constant, an input, or already "
                        "read or written",
                        quote(op_name), tensor));
      }
      ids.push_back(define(subgraph, tensor));
    }
    return ids;
  }

  void add_operators(std::size_t subgraph, std::size_t depth) {
    if (depth > max_body_depth) {
      fail_at({options_.source},
              fmt::format("subgraphs nest deeper than the limit of {}; flatten the model's control "
                          "flow",
                          max_body_depth));
    }
    std::size_t index = 0;
    for (const Operator& op : model_.subgraphs[subgraph].operators) {
      memplan::Operator step{.type = type_of(op)};
      step.name = fmt::format("{}{}#{}", prefix_of(subgraph), step.type, index++);
      charge(step.name.size());
      step.inputs = read(subgraph, op.inputs);
      sizes_.prepare(subgraph, op);
      step.outputs = write(subgraph, op.outputs, step.name);
      check_can_plan(subgraph, op, step.name);
      // No other kernel looks whether its output is its input.
      if (op.builtin == "RESHAPE" && options_.has_views) share_bytes(subgraph, op, step);
      if (asks_for_sharing(sharing_)) add_overlaps(subgraph, op, step);
      graph_.operators.push_back(std::move(step));
      add_callees(op, depth);
    }
  }

  void check_can_plan(std::size_t subgraph, const Operator& op, std::string_view name) const {
    if (sizes_.outgrows_record(subgraph, op)) {
      fail_at(
          {options_.source},
          fmt::format("the result of operator {} may not fit the shape that the file records, and "
                      "TFLite Micro gives it only that much room; convert the model again with "
                      "fixed shapes, the batch included",
                      quote(name)));
    }
  }

  void share_bytes(std::size_t subgraph, const Operator& op, const memplan::Operator& step) {
    if (step.inputs.empty() || op.inputs.front() == omitted || step.outputs.size() != 1) return;
    // The interpreter gives such a tensor bytes of its own.
    for (const std::int32_t tensor : {op.inputs.front(), op.outputs.front()}) {
      if (tensor == omitted || entry(subgraph, tensor).answers_for_variable) return;
    }
    const TensorId input = step.inputs.front();
    memplan::Tensor& output = graph_.tensors[index_of(step.outputs.front())];
    if (is_planned(input) && graph_.tensors[index_of(input)].bytes == output.bytes) {
      output.view_of = input;
    }
  }

  void add_overlaps(std::size_t subgraph, const Operator& op, memplan::Operator& step) {
    std::deque<shapes::Value> values;
    const auto operand_of = [&](std::int32_t tensor) {
      if (tensor == omitted) return SizedOperand{&values.emplace_back()};
      const Tensor& recorded = record(subgraph, tensor);
      const MicroTensor& known = entry(subgraph, tensor);
      values.push_back({.dtype = recorded.dtype, .shape = sizes_.shape_of(recorded)});
      // The interpreter places such a tensor itself, apart from all that is live.
      return SizedOperand{&values.back(), lies_in_arena(recorded) && !known.answers_for_variable
                                              ? known.id
                                              : std::nullopt};
    };
    KernelUse use{.has_channels_last = true};
    Operands in{op};
    for (const std::int32_t tensor : op.inputs) {
      use.inputs.push_back(operand_of(tensor));
      in.inputs.push_back(tensor == omitted ? nullptr : use.inputs.back().value);
    }
    for (const std::int32_t tensor : op.outputs) use.outputs.push_back(operand_of(tensor));
    use.pattern = access_pattern_of(in, model_.subgraphs[subgraph].tensors);
    add_slices_and_overlaps(use, sharing_, options_.source, step);
  }

  /// The operator copies its values in and out of each subgraph, perhaps many times. So its own
  /// tensors last throughout, and a subgraph's only for one run of that.
  void add_callees(const Operator& op, std::size_t depth) {
    const std::size_t caller = graph_.operators.size() - 1;
    for (const std::size_t callee : callees(model_, op)) {
      // A tensor has one offset, however many places it is used from.
      if (calls_[callee] == several_calls) continue;
      graph_.operators.push_back(
          {.name = prefix_of(callee) + "enter", .outputs = define_inputs(callee)});
      add_operators(callee, depth + 1);
      graph_.operators.push_back({.name = prefix_of(callee) + "leave",
                                  .inputs = read(callee, model_.subgraphs[callee].outputs)});
    }
    if (caller == graph_.operators.size() - 1) return;
    const memplan::Operator& start = graph_.operators[caller];
    memplan::Operator end{.name = start.name + "/end", .inputs = start.inputs};
    end.inputs.insert(end.inputs.end(), start.outputs.begin(), start.outputs.end());
    graph_.operators.push_back(std::move(end));
  }

  void note_what_is_left_out() const {
    std::string message =
        "TFLite Micro needs more than this arena: it adds its kernels' scratch buffers, variables "
        "and its own records";
    const auto others = static_cast<std::size_t>(
        std::ranges::count_if(calls_, [](int calls) { return calls != 1; }));
    if (others > 0) {
      message += fmt::format(", and the tensors of {} called from several places or none",
                             counted(others, "subgraph"));
    }
    message += ". Scratch buffers may fit worse around a plan, so compare arena_used_bytes()";
    send_note(options_, {options_.source}, message);
  }

  const Model& model_;
  const MicroOptions& options_;
  LoadOptions sharing_;
  std::vector<int> calls_;
  MicroSizes sizes_;
  detail::GraphData graph_;
  std::vector<MicroTensor> tensors_;
  std::vector<std::size_t> first_of_subgraph_;
  std::size_t work_ = 0;
};

}  // namespace

MicroGraph micro_graph(const Model& model, const MicroOptions& options) {
  return Flattener(model, options).flatten();
}

}  // namespace memplan::tflite
