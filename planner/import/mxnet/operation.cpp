#include "import/mxnet/operation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "import/shapes/rules.hpp"
#include "import/shapes/views.hpp"

namespace memplan::mxnet {
namespace {

constexpr std::int64_t onnx_opset = 21;

std::vector<const shapes::Value*> values_of(std::span<Output* const> outputs) {
  std::vector<const shapes::Value*> values;
  values.reserve(outputs.size());
  for (const Output* output : outputs) values.push_back(&output->value);
  return values;
}

void check_limits(const Shape& shape) {
  require(shape.size() <= shapes::max_rank, "a shape has more than the limit of 64 dimensions");
  static_cast<void>(element_count(shape));
}

}  // namespace

Operation::Operation(const Symbol& symbol, const SymbolNode& node, std::span<Output* const> inputs,
                     Answer& answer)
    : symbol_(symbol),
      node_(node),
      inputs_(inputs),
      values_(values_of(inputs)),
      reader_(node.type, onnx_opset, values_, {}, 0),
      answer_(answer) {}

const Output& Operation::input(std::size_t input) const {
  require(input < inputs_.size(), "an input is missing");
  return *inputs_[input];
}

std::size_t Operation::leading_input() const {
  for (const bool varies : {true, false}) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (inputs_[i]->value.shape && inputs_[i]->varies == varies) return i;
    }
  }
  return 0;
}

void Operation::suggest(std::size_t input, const Shape& shape, Dtype dtype) {
  if (input >= inputs_.size() || inputs_[input]->varies) return;
  shapes::Value& value = inputs_[input]->value;
  if (value.shape) return;
  check_limits(shape);
  if (value.dtype != Dtype::undefined) dtype = value.dtype;
  value = {.dtype = dtype == Dtype::undefined ? this->dtype(0) : dtype, .shape = shape};
}

void Operation::expect(std::size_t input, const Shape& shape, Dtype dtype) {
  if (input >= inputs_.size()) return;
  suggest(input, shape, dtype);
  const std::optional<Shape>& found = inputs_[input]->value.shape;
  if (!found || *found == shape) return;
  throw Error(fmt::format("{} has the shape {} where {} is needed",
                          quote(symbol_.nodes[node_.inputs[input].node].name),
                          shapes::to_text(*found), shapes::to_text(shape)));
}

void Operation::add_output(Shape shape, Dtype dtype) {
  check_limits(shape);
  if (shape.empty() && !is_numpy() && !symbol_.has_numpy_shapes) shape = {1};
  if (dtype == Dtype::undefined) dtype = this->dtype(0);
  answer_.outputs.push_back({.value = {.dtype = dtype, .shape = std::move(shape)}});
}

void Operation::add_hidden_output(Shape shape, Dtype dtype) {
  add_output(std::move(shape), dtype);
  answer_.outputs.back().is_hidden = true;
}

void Operation::add_declared_output(Shape shape, Dtype dtype) {
  const std::int64_t least = is_numpy() || symbol_.has_numpy_shapes ? 0 : 1;
  const bool is_partial = std::ranges::any_of(shape, [&](auto extent) { return extent < least; });
  if (is_partial || std::ssize(shape) < least) {
    answer_.outputs.push_back({.value = {.dtype = dtype}, .partial_shape = std::move(shape)});
    throw Error("its shape is unknown, and does not follow from any operator that reads it");
  }
  add_output(std::move(shape), dtype);
}

Shape Operation::onnx_shape(const OnnxCall& onnx) const { return apply(onnx).shape; }

void Operation::add_onnx_output(const OnnxCall& onnx) {
  auto [shape, is_view, slice] = apply(onnx);
  answer_.slice = slice;
  add_output(std::move(shape));
  set_view(is_view);
}

Operation::OnnxResult Operation::apply(const OnnxCall& onnx) const {
  std::vector<shapes::Value> values;
  values.reserve(onnx.input_count + onnx.constants.size());
  for (std::size_t i = 0; i < onnx.input_count; ++i) {
    values.push_back({.dtype = dtype(i), .shape = shape(i)});
  }
  for (const Ints& constant : onnx.constants) values.push_back(shapes::constant_ints(constant));
  std::vector<const shapes::Value*> inputs;
  inputs.reserve(values.size());
  for (const shapes::Value& value : values) inputs.push_back(&value);

  shapes::Call call(onnx.type, onnx_opset, inputs, onnx.attributes, 1);
  const shapes::Rule* rule = shapes::find_rule("", onnx.type);
  if (rule == nullptr) throw Error(fmt::format("there is no rule for {}", onnx.type));
  shapes::apply_rule(*rule, call);
  const std::optional<Shape>& result = call.output(0).shape;
  if (!result) throw shapes::DependsOnData();
  OnnxResult answer{*result, shapes::is_view(call)};
  if (onnx.type == "Slice") answer.slice = shapes::slice_pattern(call);
  return answer;
}

std::int64_t to_extent(double real) {
  require(real >= 0 && real < 0x1p62, "an extent is negative or too large");
  return static_cast<std::int64_t>(real);
}

}  // namespace memplan::mxnet
