#include "import/mxnet/reader.hpp"

#include <fmt/core.h>

#include <set>

#include "base/files.hpp"
#include "base/messages.hpp"
#include "import/graph_assembler.hpp"
#include "import/mxnet/inference.hpp"
#include "import/mxnet/variables.hpp"
#include "import/sharing.hpp"

namespace memplan {
namespace mxnet {
namespace {

/// By node and output. Those of hidden outputs are not used.
using Ids = std::vector<std::vector<ValueId>>;

shapes::AccessPattern pattern_of(const SymbolNode& node, const Answer& answer) {
  if (answer.slice) return *answer.slice;
  const auto kind = access_kind_of(node.type, answer.onnx_type);
  return {kind,
          kind != shapes::AccessPattern::Kind::product || !node.attributes.flag("transpose_a")};
}

void add_operator(GraphAssembler& builder, const SymbolNode& node, std::uint32_t index,
                  const Answer& answer, const LoadOptions& options, Ids& ids) {
  ModelNode added{.index = index,
                  .name = node.name,
                  .type = node.type,
                  .onnx_type = answer.onnx_type,
                  .is_view = answer.is_view,
                  .is_view_at_any_size = true,
                  .is_stateful = answer.is_random};
  if (asks_for_sharing(options)) added.pattern = pattern_of(node, answer);
  for (const Entry input : node.inputs) added.inputs.push_back(ids[input.node][input.output]);
  for (std::size_t i = 0; i < answer.outputs.size(); ++i) {
    const Output& output = answer.outputs[i];
    if (!output.is_hidden) added.outputs.push_back({output_name(node, i), output.value});
  }
  if (answer.is_revised) builder.mark_revised();
  std::size_t next = index_of(builder.add_node(std::move(added)));
  for (const Output& output : answer.outputs) {
    ids[index].push_back(output.is_hidden ? ValueId() : id_at<ValueId>(next++));
  }
}

detail::GraphData build_graph(const Symbol& symbol, std::span<const Answer> answers,
                              const LoadOptions& options) {
  GraphAssembler builder(bare_name(symbol.source), symbol.source, symbol.listed_count, options);
  Ids ids(answers.size());
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (!symbol.nodes[i].is_variable()) continue;
    const Output& variable = answers[i].outputs.front();
    const NamedValue named{symbol.nodes[i].name, variable.value};
    ids[i] = {variable.varies ? builder.add_input(named) : builder.add_constant(named)};
  }
  for (std::uint32_t i = 0; i < answers.size(); ++i) {
    if (!symbol.nodes[i].is_variable())
      add_operator(builder, symbol.nodes[i], i, answers[i], options, ids);
  }
  for (const Entry head : symbol.heads) builder.add_output(ids[head.node][head.output]);
  return builder.finish();
}

/// Such as the weights of an unknown operator. The arena is exact without them.
void note_unsized_externals(const Symbol& symbol, std::span<const Answer> answers,
                            const LoadOptions& options) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (!answers[i].outputs.front().varies) continue;
    for (const Entry input : symbol.nodes[i].inputs) {
      const Output& read = answers[input.node].outputs[input.output];
      if (read.varies || read.value.has_size()) continue;
      names.insert(output_name(symbol.nodes[input.node], input.output));
    }
  }
  if (names.empty()) return;
  send_note(options, {symbol.source},
            fmt::format("the external bytes leave out {} of unknown shape, such as {}",
                        counted(names.size(), "tensor"), quote(*names.begin())));
}

}  // namespace
}  // namespace mxnet

detail::GraphData read_mxnet(const Document& document, Binding& binding) {
  const LoadOptions& options = binding.options;
  const mxnet::Symbol symbol = mxnet::parse_symbol(document);
  ShapeOverrides overrides(symbol.source, binding);
  const std::vector<mxnet::Output> variables = mxnet::declare_variables(symbol, overrides);
  const std::vector<mxnet::Answer> answers = mxnet::infer_nodes(symbol, variables, overrides);
  // A misspelt shape explains a missing input, so is reported first.
  overrides.finish(binding);
  mxnet::check_inputs(symbol, variables, binding);

  detail::GraphData graph = mxnet::build_graph(symbol, answers, options);
  mxnet::note_unsized_externals(symbol, answers, options);
  return graph;
}

}  // namespace memplan
