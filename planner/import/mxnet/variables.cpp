#include "import/mxnet/variables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "import/dim_binder.hpp"
#include "import/mxnet/rank_hints.hpp"

namespace memplan::mxnet {
namespace {

/// Gluon calls its inputs "data", or "data0", "data1" and so on.
bool is_named_like_input(const SymbolNode& node) {
  return node.is_variable() && node.name.starts_with("data") &&
         node.name.find_first_not_of("0123456789", 4) == std::string::npos;
}

std::string option_for(const SymbolNode& node, const Output& variable,
                       std::optional<std::size_t> rank_hint) {
  std::vector<std::string> extents;
  for (const SymInt extent : variable.value.shape.value_or(variable.partial_shape)) {
    extents.push_back(extent > 0 ? extent_text(extent) : "N");
  }
  if (extents.empty()) return shape_option(node.name, open_extents(rank_hint));
  return shape_option(node.name, join(extents, "x"));
}

Output declared(const Symbol& symbol, const SymbolNode& node) {
  Output variable;
  try {
    variable.value.dtype = node.attributes.dtype("__dtype__", Dtype::undefined);
    Shape shape = node.attributes.ints("__shape__");
    require(shape.size() <= shapes::max_rank, "its shape has more than the limit of 64 dimensions");
    const bool has_rank =
        !shape.empty() || (symbol.has_numpy_shapes && node.attributes.has("__shape__"));
    if (has_rank && std::ranges::all_of(shape, [](auto extent) { return extent > 0; })) {
      static_cast<void>(element_count(shape));
      variable.value.shape = std::move(shape);
    } else {
      variable.partial_shape = std::move(shape);
    }
  } catch (const Error& error) {
    fail_at({symbol.source, node.line},
            fmt::format("variable {}: {}; correct the file, or export it again", quote(node.name),
                        error.what()));
  }
  return variable;
}

/// Gluon records the types of weights but not of inputs. MXNet gives an input the type of the first
/// layer's weights, unless it is converted on the way, and otherwise float32.
Dtype implied_input_dtype(const Symbol& symbol, std::span<const Output> variables) {
  for (const SymbolNode& node : symbol.nodes) {
    if (node.is_variable()) continue;
    if (node.type == "Cast" || node.type == "amp_cast" || node.type == "Embedding") break;
    const bool has_weights =
        node.type == "Convolution" || node.type == "Deconvolution" || node.type == "FullyConnected";
    if (!has_weights || node.inputs.size() < 2) continue;
    const Dtype dtype = variables[node.inputs[1].node].value.dtype;
    if (shapes::is_real(dtype)) return dtype;
    break;
  }
  return Dtype::f32;
}

}  // namespace

std::vector<Output> declare_variables(const Symbol& symbol, ShapeOverrides& overrides) {
  std::vector<Output> variables(symbol.nodes.size());
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!symbol.nodes[i].is_variable()) continue;
    variables[i] = declared(symbol, symbol.nodes[i]);
    variables[i].varies = overrides.find(symbol.nodes[i].name) != nullptr;
  }
  const bool are_inputs_named = std::ranges::any_of(variables, &Output::varies);
  const Dtype input_dtype = implied_input_dtype(symbol, variables);
  const RankHints hints = find_rank_hints(symbol);

  for (std::size_t i = 0; i < variables.size(); ++i) {
    const SymbolNode& node = symbol.nodes[i];
    if (!node.is_variable()) continue;
    Output& variable = variables[i];
    shapes::Value& value = variable.value;
    if (!are_inputs_named) variable.varies = node.name == "data";
    if (value.dtype == Dtype::undefined && (variable.varies || value.shape)) {
      value.dtype = input_dtype;
    }
    if (variable.varies && !variable.partial_shape.empty()) {
      value.rank = variable.partial_shape.size();
    }
    overrides.apply(node.name, value);
    if (value.shape) continue;
    value.fault = std::make_shared<std::string>(
        fmt::format("the variable {} has no shape in the file, and no operator implies one; give "
                    "it with {}",
                    quote(node.name), option_for(node, variable, hints[i])));
  }
  return variables;
}

void check_inputs(const Symbol& symbol, std::span<const Output> variables, Binding& binding) {
  const bool has_inputs = std::ranges::any_of(variables, &Output::varies);
  const bool has_usual_names = std::ranges::any_of(symbol.nodes, is_named_like_input);
  const auto first_variable = std::ranges::find_if(symbol.nodes, &SymbolNode::is_variable);

  const RankHints hints = find_rank_hints(symbol);
  DimBinder binder(symbol.source, {}, binding);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const SymbolNode& node = symbol.nodes[i];
    if (!node.is_variable()) continue;
    const bool is_likely = has_usual_names ? is_named_like_input(node) : &node == &*first_variable;
    const bool is_input = variables[i].varies;
    const bool needs_shape = is_input ? !variables[i].value.shape : is_likely && !has_inputs;
    if (needs_shape) {
      binder.demand_shape(node.name, option_for(node, variables[i], hints[i]));
    } else if (!is_input && is_named_like_input(node)) {
      send_note(binding.options, {symbol.source, node.line},
                fmt::format("{} is external, like a weight; if it is an input, give {}",
                            quote(node.name), option_for(node, variables[i], hints[i])));
    }
  }
  static_cast<void>(binder.finish(binding));
}

}  // namespace memplan::mxnet
