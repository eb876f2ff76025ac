#include "import/mxnet/inference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "import/mxnet/operators.hpp"
#include "import/mxnet/rank_hints.hpp"

namespace memplan::mxnet {
namespace {

using Reads = std::vector<std::uint32_t>;

/// For each node, which of its outputs are read. The first always counts.
std::vector<Reads> find_reads(const Symbol& symbol) {
  std::vector<Reads> reads(symbol.nodes.size(), Reads{0});
  const auto add = [&](std::span<const Entry> entries) {
    for (const Entry entry : entries) {
      if (entry.output > 0) reads[entry.node].push_back(entry.output);
    }
  };
  for (const SymbolNode& node : symbol.nodes) add(node.inputs);
  add(symbol.heads);
  return reads;
}

std::string describe_inputs(std::span<Output* const> inputs) {
  if (inputs.empty() || !inputs.front()->value.shape) return {};
  return " with input " + shapes::to_text(inputs.front()->value.shape.value_or(Shape()));
}

bool varies_in_size(const Output* output) {
  return output->varies && output->value.varies_in_size();
}

/// The rule took its inputs' bounds for their shapes, which proves something only if it is
/// monotone.
void follow_bounds(const Rule& rule, std::span<Output* const> inputs, Answer& answer) {
  const auto bounds_only_size = [](const Output* input) { return input->value.bounds_only_size(); };
  const bool is_proved = is_monotone(rule) && std::ranges::none_of(inputs, bounds_only_size);
  answer.is_view = answer.is_view && is_proved;
  for (Output& output : answer.outputs) {
    if (!is_proved) output.value.shape.reset();
    output.value.is_bound = output.value.shape.has_value();
  }
}

class Inference {
 public:
  Inference(const Symbol& symbol, ShapeOverrides& overrides)
      : symbol_(symbol),
        overrides_(overrides),
        reads_(find_reads(symbol)),
        answers_(reads_.size()) {}

  std::vector<Answer> run(std::span<const Output> variables) && {
    for (std::size_t i = 0; i < answers_.size(); ++i) {
      if (!symbol_.nodes[i].is_variable()) continue;
      answers_[i].outputs = {variables[i]};
      reveal_read_outputs(i);
    }
    for (std::size_t i = 0; i < answers_.size(); ++i) {
      if (!symbol_.nodes[i].is_variable()) infer(i);
    }
    return std::move(answers_);
  }

 private:
  void infer(std::size_t index) {
    const SymbolNode& node = symbol_.nodes[index];
    std::vector<Output*> inputs;
    inputs.reserve(node.inputs.size());
    for (const Entry input : node.inputs) {
      inputs.push_back(&answers_[input.node].outputs[input.output]);
    }
    apply_rule(index, inputs);
    reveal_read_outputs(index);

    Answer& answer = answers_[index];
    count_outputs(node, answer.outputs.size());
    const bool varies = answer.is_random || std::ranges::any_of(inputs, &Output::varies);
    const ShapeOverrides::Operands operands{
        .first_dtype = inputs.empty() ? Dtype::undefined : inputs.front()->value.dtype,
        .vary_in_size = std::ranges::any_of(inputs, varies_in_size)};
    for (std::size_t i = 0; i < answer.outputs.size(); ++i) {
      Output& output = answer.outputs[i];
      output.varies = varies;
      if (output.is_hidden) continue;
      overrides_.apply_to_result(output_name(node, i), output.value, operands);
    }
  }

  void apply_rule(std::size_t index, std::span<Output* const> inputs) {
    const SymbolNode& node = symbol_.nodes[index];
    const Rule* rule = find_rule(node.type);
    if (rule == nullptr) {
      const std::string_view custom = node.attributes.text("op_type", "");
      set_faults(index, fmt::format("has the unknown type {}{}; give its output's shape with",
                                    quote(node.type),
                                    custom.empty() ? "" : fmt::format(" ({})", printable(custom))));
      return;
    }
    answers_[index].onnx_type = rule->onnx_type;
    const bool reads_bound =
        std::ranges::any_of(inputs, [](const Output* input) { return input->value.is_bound; });
    try {
      Operation operation(symbol_, node, inputs, answers_[index]);
      rule->infer(operation);
      if (reads_bound) follow_bounds(*rule, inputs, answers_[index]);
    } catch (const shapes::DependsOnData&) {
      set_dynamic(index);
    } catch (const shapes::FaultyInput& input) {
      for (Output& output : unknown_outputs(index)) output.value = {.fault = input.fault};
    } catch (const Error& error) {
      // It may well be valid at the sizes that a run has.
      if (reads_bound) {
        set_dynamic(index);
        return;
      }
      // It would pass for a constant, and nothing would ever report it.
      if (inputs.empty() && answers_[index].outputs.empty() && !answers_[index].is_random) {
        fail_at({symbol_.source, node.line},
                fmt::format("node {} ({}): {}; the file is corrupt, so export it again",
                            quote(node.name), node.type, error.what()));
      }
      set_faults(index, fmt::format("({}){}: {}; check the shapes that were given, or give its "
                                    "output's with",
                                    node.type, describe_inputs(inputs), error.what()));
    }
  }

  /// With no rule to say how many outputs there are, those that are read stand for all.
  std::vector<Output>& unknown_outputs(std::size_t index) {
    const std::size_t count = std::size_t{std::ranges::max(reads_[index])} + 1;
    if (count > max_further_outputs) count_outputs(symbol_.nodes[index], count);
    std::vector<Output>& outputs = answers_[index].outputs;
    outputs.resize(count, {.is_hidden = true});
    return outputs;
  }

  void set_dynamic(std::size_t index) {
    answers_[index].is_view = false;
    for (Output& output : unknown_outputs(index)) output.value = {.depends_on_data = true};
  }

  void set_faults(std::size_t index, std::string_view problem) {
    const SymbolNode& node = symbol_.nodes[index];
    std::vector<Output>& outputs = unknown_outputs(index);
    if (rank_hints_.empty()) rank_hints_ = find_rank_hints(symbol_);
    for (const std::uint32_t read : reads_[index]) {
      const std::string extents = open_extents(read == 0 ? rank_hints_[index] : std::nullopt);
      outputs[read].value.shape.reset();
      outputs[read].value.fault = std::make_shared<std::string>(
          fmt::format("node {} {} {}", quote(node.name), problem,
                      shape_option(output_name(node, read), extents)));
    }
  }

  void reveal_read_outputs(std::size_t index) {
    const SymbolNode& node = symbol_.nodes[index];
    std::vector<Output>& outputs = answers_[index].outputs;
    for (const std::uint32_t read : reads_[index]) {
      if (read >= outputs.size()) {
        fail_at(
            {symbol_.source, node.line},
            fmt::format("output {} of node {} is read, but it has only {}; the file is corrupt, "
                        "so export it again",
                        read, quote(node.name), counted(outputs.size(), "output")));
      }
      outputs[read].is_hidden = false;
    }
  }

  void count_outputs(const SymbolNode& node, std::size_t count) {
    further_outputs_ += count - 1;
    if (further_outputs_ <= max_further_outputs) return;
    fail_at({symbol_.source, node.line},
            fmt::format("node {} takes the model past the limit of {} outputs that are not a "
                        "node's first; check that the file is not corrupt",
                        quote(node.name), max_further_outputs));
  }

  const Symbol& symbol_;
  ShapeOverrides& overrides_;
  std::vector<Reads> reads_;
  /// Only a message needs these, so they are found at the first fault.
  RankHints rank_hints_;
  std::vector<Answer> answers_;
  std::size_t further_outputs_ = 0;
};

}  // namespace

std::vector<Answer> infer_nodes(const Symbol& symbol, std::span<const Output> variables,
                                ShapeOverrides& overrides) {
  return Inference(symbol, overrides).run(variables);
}

std::string output_name(const SymbolNode& node, std::size_t output) {
  return output == 0 ? node.name : fmt::format("{}_output{}", node.name, output);
}

}  // namespace memplan::mxnet
