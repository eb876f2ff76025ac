#include <algorithm>
#include <array>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

/// With no axes, all are reduced.
Shape reduced(const Operation& op, const Ints& axes) {
  return op.onnx_shape({.type = "ReduceSum",
                        .attributes = {{"keepdims", {op.attributes().flag("keepdims") ? 1 : 0}}},
                        .constants = {axes}});
}

Shape reduced_shape(const Operation& op) {
  const Shape& data = op.shape(0);
  Ints axes = op.attributes().ints("axis");
  if (axes.empty()) {
    // To NumPy, an empty tuple means no axis.
    return op.is_numpy() && op.attributes().has("axis") ? data : reduced(op, axes);
  }
  if (!op.attributes().flag("exclude")) return reduced(op, axes);

  Ints others;
  for (std::size_t i = 0; i < data.size(); ++i) {
    const auto is_this = [&](SymInt axis) { return axis_index(axis, data.size()) == i; };
    if (std::ranges::none_of(axes, is_this)) others.push_back(i);
  }
  return others.empty() ? data : reduced(op, others);
}

void reduce(Operation& op) { op.add_output(reduced_shape(op)); }

Dtype accumulated_dtype(const Operation& op) {
  return op.attributes().dtype("dtype", op.dtype(0) == Dtype::boolean ? Dtype::i64 : op.dtype(0));
}

void numpy_sum(Operation& op) { op.add_output(reduced_shape(op), accumulated_dtype(op)); }

void numpy_mean(Operation& op) {
  const Dtype dtype = shapes::is_real(op.dtype(0)) ? op.dtype(0) : Dtype::f32;
  op.add_output(reduced_shape(op), op.attributes().dtype("dtype", dtype));
}

void numpy_all(Operation& op) { op.add_output(reduced_shape(op), Dtype::boolean); }

void norm(Operation& op) {
  op.add_output(reduced_shape(op), op.attributes().dtype("out_dtype", op.dtype(0)));
}

void moments(Operation& op) {
  const Shape shape = reduced(op, op.attributes().ints("axes"));
  op.add_output(shape);
  op.add_output(shape);
}

/// The older operators give positions in their input's type.
void arg_extreme(Operation& op) {
  Ints axes = op.attributes().ints("axis");
  if (op.symbol().version < 905 && axes == Ints{-1}) axes.clear();  // Then it meant "no axis".
  op.add_output(reduced(op, axes), op.is_numpy() ? Dtype::i64 : op.dtype(0));
}

void argmax_channel(Operation& op) { op.add_output(reduced(op, {1})); }

void cumsum(Operation& op) {
  const Shape& data = op.shape(0);
  op.add_output(op.attributes().has("axis") ? data : Shape{element_count(data)},
                accumulated_dtype(op));
}

Shape sorted_shape(const Operation& op) {
  return op.attributes().is_none("axis") ? Shape{element_count(op.shape(0))} : op.shape(0);
}

void sort(Operation& op) { op.add_output(sorted_shape(op)); }

void argsort(Operation& op) {
  op.add_output(sorted_shape(op), op.attributes().dtype("dtype", Dtype::f32));
}

void topk(Operation& op) {
  const Attributes& attributes = op.attributes();
  const std::string_view result = attributes.text("ret_typ", "indices");
  if (result == "mask") {
    like_input(op);
    return;
  }
  Shape shape = sorted_shape(op);
  SymInt& extent = shape[axis_index(attributes.integer("axis", -1), shape.size())];
  if (const std::int64_t k = attributes.integer("k", 1); k > 0) {
    require(k <= extent, "'k' is larger than the axis");
    extent = k;
  }
  require(result == "value" || result == "indices" || result == "both", "its 'ret_typ' is unknown");
  if (result != "indices") op.add_output(shape);
  if (result != "value") op.add_output(shape, attributes.dtype("dtype", Dtype::f32));
}

}  // namespace

Family reduction_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"sum sum_axis mean prod nansum nanprod max max_axis min min_axis", reduce},
      {"_np_max _np_min _npi_max _npi_min", reduce},
      {"_np_sum _npi_sum _np_prod _npi_prod", numpy_sum},
      {"_npi_mean _npi_std _npi_var", numpy_mean},
      {"_np_all _np_any _npi_all _npi_any", numpy_all},
      {"norm _npx_norm", norm},
      {"moments", moments},
      {"argmax argmin _npi_argmax _npi_argmin", arg_extreme},
      {"argmax_channel", argmax_channel},
      {"cumsum _np_cumsum _npi_cumsum", cumsum},
      {"sort _npi_sort", sort},
      {"argsort _npi_argsort", argsort},
      {"topk _npx_topk", topk},
  });
  return rules;
}

}  // namespace memplan::mxnet
