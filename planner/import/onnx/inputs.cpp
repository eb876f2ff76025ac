#include "import/onnx/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "import/binding.hpp"
#include "import/dim_binder.hpp"
#include "import/onnx/declarations.hpp"
#include "symbolic/domain.hpp"

namespace memplan::onnx {
namespace {

/// Whether it has an extent that only a shape can give. A value for `None` still binds each one.
bool needs_shape(const Declaration& input, const DimBinder& binder) {
  return !input.shape || std::ranges::any_of(*input.shape, [&](const Extent& extent) {
    return is_unnamed(extent) && !binder.has_value(extent.symbol);
  });
}

std::string typed_extents_text(const Declaration& input) {
  const std::string extents = extents_text(input, {});
  const bool needs_type = input.dtype == shapes::Dtype::undefined && !extents.ends_with(":TYPE");
  return needs_type ? extents + ":TYPE" : extents;
}

/// A value that a given shape gives to a symbol.
struct Implied {
  std::string_view symbol;
  SymInt value;
  std::string_view input;
};

std::vector<Implied> implied_dims(std::span<const Declaration* const> inputs,
                                  const Context& context) {
  const LoadOptions& options = context.options;
  std::vector<Implied> implied;
  for (const Declaration* input : inputs) {
    const auto given = options.shapes.find(input->name);
    if (given == options.shapes.end() || !input->shape) continue;
    const auto& declared = *input->shape;
    if (declared.size() != given->second.extents.size()) continue;
    const shapes::Shape extents = context.overrides.extents_of(input->name, given->second);
    for (std::size_t i = 0; i < extents.size(); ++i) {
      const Extent& extent = declared[i];
      if (extent.value || is_unnamed(extent)) continue;
      implied.push_back({extent.symbol, extents[i], input->name});
    }
  }
  return implied;
}

/// A plan must not name a value at which nothing was sized. `is_used` says whether the value that
/// the symbol has in `dims` sizes another input.
void settle_conflict(const Implied& implied, bool is_used, const Context& context, Binding& binding,
                     SymDims& dims) {
  SymInt& value = dims.find(implied.symbol)->second;
  const std::string conflict =
      fmt::format("{} makes the dimension {} of {} {}, not {}", mention(OptionId::shapes),
                  quote(implied.symbol), quote(implied.input), implied.value.hint(), value.hint());
  if (is_used) {
    send_note(context.options, {context.source}, conflict + " as in the other inputs");
    return;
  }
  if (binding.dims.contains(implied.symbol)) {
    binding.drop(OptionId::dims, std::string(implied.symbol), {context.source},
                 fmt::format("{}; drop that {} or that {}", conflict, mention(OptionId::dims),
                             mention(OptionId::shapes)));
  }
  value = implied.value;
}

/// Those that size no input need no value, but may be given one for an unknown operator's sake.
void declare_all_symbols(const Graph& graph, DimBinder& binder) {
  for (const auto* list : {&graph.inputs, &graph.intermediates, &graph.outputs}) {
    for (const Declaration& declaration : *list) {
      if (!declaration.shape) continue;
      for (const Extent& extent : *declaration.shape) {
        if (!extent.symbol.empty()) binder.declare(extent.symbol);
      }
    }
  }
}

}  // namespace

std::vector<const Declaration*> real_inputs(const Graph& graph) {
  NameIndex weights(graph.initializers.size());
  for (const Initializer& weight : graph.initializers) weights.add(weight.name, 0);
  std::vector<const Declaration*> inputs;
  for (const Declaration& input : graph.inputs) {
    if (!weights.find(input.name)) inputs.push_back(&input);
  }
  return inputs;
}

SymDims bind_dims(const Graph& graph, std::span<const Declaration* const> inputs,
                  const Context& context, Binding& binding) {
  SymDims defaults = symbolic::as_symbolic(binding.planned_dims);
  const std::vector<Implied> implied = implied_dims(inputs, context);
  for (const Implied& each : implied) defaults.emplace(each.symbol, each.value);
  DimBinder binder(context.source, std::move(defaults), binding);
  for (const Declaration* input : inputs) {
    if (!input->is_tensor || context.options.shapes.contains(input->name)) continue;
    if (needs_shape(*input, binder)) {
      binder.demand_shape(input->name,
                          shape_option(input->name, extents_text(*input, binding.dims)));
      continue;
    }
    for (const Extent& extent : input->shape.value_or(std::vector<Extent>())) {
      if (!extent.value) binder.extent_of(extent.symbol, input->name, 0);
    }
  }
  std::set<std::string, std::less<>> used = binder.used();
  declare_all_symbols(graph, binder);
  SymDims dims = binder.finish(binding);
  const auto agrees = [&](const Implied& each) {
    return dims.find(each.symbol)->second == each.value;
  };
  for (const Implied& each : implied) {
    if (agrees(each)) used.emplace(each.symbol);
  }
  for (const Implied& each : implied) {
    if (!agrees(each)) settle_conflict(each, used.contains(each.symbol), context, binding, dims);
    used.emplace(each.symbol);
  }
  return dims;
}

shapes::Value input_value(const Declaration& input, Context& context) {
  shapes::Value value{.dtype = input.dtype, .depends_on_data = true};
  if (input.shape && context.options.shapes.contains(input.name)) value.rank = input.shape->size();
  if (context.overrides.apply(input.name, value) || !input.is_tensor) return value;
  value.shape = declared_shape(input, context.dims);
  try {
    shapes::require(value.dtype != shapes::Dtype::undefined, "the file gives it no type");
    if (!value.shape) throw Error("its shape cannot be worked out at these dimensions");
    static_cast<void>(shapes::element_count(*value.shape));
  } catch (const Error& error) {
    fail_at(
        {context.source},
        fmt::format("input {}: {}; check {}, or give {}", quote(input.name), error.what(),
                    mention(OptionId::dims), shape_option(input.name, typed_extents_text(input))),
        Code::missing_size, {std::string(input.name)});
  }
  return value;
}

}  // namespace memplan::onnx
