#include "import/onnx/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/mapped_file.hpp"
#include "base/messages.hpp"
#include "import/dim_binder.hpp"
#include "import/onnx/graph_arguments.hpp"
#include "import/onnx/inputs.hpp"
#include "import/onnx/parser.hpp"
#include "import/onnx/walker.hpp"

namespace memplan::onnx {
namespace {

Functions functions_of(const Model& model) {
  Functions functions;
  for (const Function& function : model.functions) {
    functions[{function.domain, function.name, function.overload}] = &function;
  }
  return functions;
}

void reserve_outer_names(const Model& model, Context& context) {
  const auto has_body = [](const Node& node) { return !node.subgraphs.empty(); };
  if (model.functions.empty() && std::ranges::none_of(model.graph.nodes, has_body)) return;
  const auto reserve = [&](std::string_view name) {
    if (name.find('/') != std::string_view::npos) context.names_with_slash.insert(name);
  };
  for (const Declaration& input : model.graph.inputs) reserve(input.name);
  for (const Node& node : model.graph.nodes) {
    reserve(node.name);
    std::ranges::for_each(node.outputs, reserve);
  }
}

/// The walk has refused a recorded shape that disagrees. There must also be one that agrees.
void check_later_opsets(const Context& context) {
  for (const auto& [opset, agreement] : context.later_opsets) {
    if (agreement.sized_by_rule == 0 || agreement.also_recorded > 0) continue;
    fail_at({context.source},
            fmt::format("the model uses {}, and records no shape to check the rules against; "
                        "upgrade memplan, export at an older opset, or record the shapes with "
                        "onnx.shape_inference",
                        opset));
  }
}

std::vector<std::string> notes_of(const Context& context) {
  std::vector<std::string> notes = context.dead_branches;
  if (!context.types_sized_by_record.empty()) {
    const std::vector<std::string_view> types(context.types_sized_by_record.begin(),
                                              context.types_sized_by_record.end());
    notes.push_back(
        fmt::format("the outputs of {} have the shapes that the file records, as "
                    "memplan has no rule for them; use {} if those are stale",
                    listed(types), mention(OptionId::shapes)));
  }
  for (const auto& [opset, agreement] : context.later_opsets) {
    notes.push_back(
        fmt::format("the model uses {}; the older rules gave {}, and agree with the {} "
                    "that the file records",
                    opset, counted(agreement.sized_by_rule, "shape"), agreement.also_recorded));
  }
  return notes;
}

}  // namespace

File::File(const InputFile& file)
    : path_(file.path),
      bytes_(file),
      model_(parse_model(bytes_, path_)),
      functions_(functions_of(model_)) {
  write_in_graph_arguments(model_.graph, functions_, path_.string());
}

detail::GraphData File::bind(Binding& binding) const {
  bytes_.require_unchanged();
  const LoadOptions& options = binding.options;
  const std::string source = path_.string();
  ShapeOverrides overrides(source, binding);
  Context context{.source = source,
                  .options = options,
                  .overrides = overrides,
                  .functions = functions_,
                  .expansion = Expansion(model_, functions_, source)};
  const std::vector<const Declaration*> inputs = real_inputs(model_.graph);

  context.dims = bind_dims(model_.graph, inputs, context, binding);
  context.bounds = std::make_unique<shapes::BoundProver>(binding.all_dims(), options.domain);

  reserve_outer_names(model_, context);
  Walker walker(context, model_.graph, {.opsets = &model_.opsets}, bare_name(path_));
  for (const Declaration* input : inputs) {
    walker.define_input(input->name, input_value(*input, context));
  }
  walker.walk();
  overrides.finish(binding);
  check_later_opsets(context);
  for (const std::string& note : notes_of(context)) send_note(options, {source}, note);
  return walker.builder().finish(constant_dims(context.dims));
}

}  // namespace memplan::onnx
