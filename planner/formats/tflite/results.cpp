#include "formats/tflite/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "formats/tflite/builtins.hpp"
#include "formats/tflite/evaluator.hpp"
#include "formats/tflite/shape_rules.hpp"
#include "memplan/basics.hpp"

namespace memplan::tflite {
namespace {

using shapes::Shape;
using shapes::Value;

/// For each position among the inputs, the operators whose sizes its elements can set.
constexpr auto sized_by_input = std::to_array<std::string_view>({
    "CONV_3D_TRANSPOSE FILL RANDOM_STANDARD_NORMAL RANDOM_UNIFORM RANGE TRANSPOSE_CONV",
    "BATCH_TO_SPACE_ND BROADCAST_TO DILATE EMBEDDING_LOOKUP_SPARSE MEAN MIRROR_PAD MULTINOMIAL "
    "ONE_HOT PAD PADV2 RANGE REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD "
    "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR RFFT2D SEGMENT_SUM SPACE_TO_BATCH_ND SPARSE_TO_DENSE "
    "SPLIT_V STRIDED_SLICE SUM TILE TOPK_V2",
    "BATCH_TO_SPACE_ND EMBEDDING_LOOKUP_SPARSE NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 RANGE "
    "SCATTER_ND SLICE SPACE_TO_BATCH_ND STRIDED_SLICE UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN "
    "UNSORTED_SEGMENT_PROD UNSORTED_SEGMENT_SUM",
    "STRIDED_SLICE",
});

bool is_data(const Value* value) { return value != nullptr && value->depends_on_data; }

bool is_sized_by_data(const Operands& in) {
  for (std::size_t i = 0; i < sized_by_input.size(); ++i) {
    if (is_data(in.find(i)) && is_one_of(in.op, sized_by_input[i])) return true;
  }
  return false;
}

bool is_open(std::int64_t extent) { return extent == open_extent; }
bool is_complete(const Shape& shape) { return std::ranges::none_of(shape, is_open); }

/// A reshape's one open extent follows from the number of elements, whatever its second input says.
void complete_reshape(const Operands& in, Shape& shape) {
  const Value* input = in.find(0);
  if (input == nullptr || !input->shape || std::ranges::count_if(shape, is_open) != 1) return;
  Shape trial = shape;
  if (fill_to_count(trial, shapes::element_count(*input->shape))) shape = std::move(trial);
}

}  // namespace

Drift drift_of(const Value& value, const Tensor& record) {
  if (!value.shape) {
    const bool is_admitted = has_open_extent(record) || (record.shape.empty() && !record.has_rank);
    return is_admitted ? Drift::within_signature : Drift::beyond_signature;
  }
  if (std::ranges::equal(*value.shape, record.shape)) return Drift::none;
  const auto fits = [](std::int64_t extent, std::int64_t fixed) {
    return is_open(fixed) || extent == fixed;
  };
  const bool is_allowed = std::ranges::equal(*value.shape, record.signature, fits);
  return is_allowed ? Drift::within_signature : Drift::beyond_signature;
}

bool has_open_extent(const Tensor& tensor) {
  return std::ranges::any_of(tensor.signature, is_open);
}

bool lacks_rank(const Model& model, const Tensor& tensor, bool is_from_custom) {
  return tensor.shape.empty() && !tensor.has_rank && (model.marks_ranks || is_from_custom);
}

void check_shape(const Shape& shape) {
  if (shape.size() > shapes::max_rank ||
      !std::ranges::all_of(shape, std::in_range<std::int32_t, std::int64_t>)) {
    throw Error(fmt::format("the shape {} is too large for TFLite", shapes::to_text(shape)));
  }
  static_cast<void>(shapes::element_count(shape));
}

Shape recorded_shape(const Tensor& tensor) {
  Shape shape(tensor.shape.begin(), tensor.shape.end());
  check_shape(shape);
  return shape;
}

const Tensor& record_of(const Model& model, std::size_t subgraph, std::int32_t tensor) {
  const std::vector<Tensor>& tensors = model.subgraphs[subgraph].tensors;
  if (tensor < 0 || tensor >= std::ssize(tensors)) {
    throw Damage(fmt::format("subgraph {} has no tensor {}", subgraph, tensor));
  }
  return tensors[static_cast<std::size_t>(tensor)];
}

Results::Results(const Model& model, const Operands& in, Drift drift, bool has_open_inputs)
    : model_(model),
      in_(in),
      drift_(drift),
      has_open_inputs_(has_open_inputs),
      is_sized_by_data_(is_sized_by_data(in)),
      reads_data_(has_hidden_state(in.op) ||
                  (in.op.builtin != "SHAPE" && std::ranges::any_of(in.inputs, is_data))),
      reads_unsized_(std::ranges::any_of(
          in.inputs, [](const Value* input) { return input != nullptr && !input->has_size(); })) {}

Value Results::value(std::size_t index, const Tensor& record) const {
  Value value{.dtype = record.dtype, .depends_on_data = reads_data_ || reads_unsized_};
  if (index == 0 && is_one_of(in_.op, "WHERE UNIQUE")) return value;

  if (auto shape = best_shape(record); shape && is_complete(*shape)) {
    check_shape(*shape);
    value.shape = std::move(shape);
    if (in_.op.outputs.size() == 1) evaluate(in_, value);
    return value;
  }
  // A resource variable may be assigned a tensor of any size.
  const bool may_depend_on_data = is_sized_by_data_ || reads_unsized_ ||
                                  in_.op.builtin == "READ_VARIABLE" ||
                                  (in_.op.builtin == "RESHAPE" && is_data(in_.find(1))) ||
                                  (!has_open_inputs_ && drift_ != Drift::beyond_signature);
  if (may_depend_on_data || shapes::bits_of(record.dtype) == 0) return value;
  throw Error("the file's shape for it holds only for other inputs, and no rule gives this one");
}

/// The record, as far as it can be believed, and the operator's rule for the rest.
std::optional<Shape> Results::best_shape(const Tensor& record) const {
  const bool is_placeholder = is_sized_by_data_ && !model_.marks_open_extents;
  std::optional<Shape> recorded;
  if (drift_ != Drift::beyond_signature && !is_placeholder &&
      !lacks_rank(model_, record, in_.op.builtin.empty())) {
    recorded.emplace(record.signature.begin(), record.signature.end());
    // An older file's scalar may be an unknown shape, which only the rule can tell.
    const bool is_certain = record.has_rank || !record.shape.empty();
    if (drift_ == Drift::none && is_certain && is_complete(*recorded)) return recorded;
  }

  std::optional<Shape> derived = derive_shape(in_);
  if (!derived) {
    if (recorded && in_.op.builtin == "RESHAPE") complete_reshape(in_, *recorded);
    return recorded;
  }
  if (recorded) fill_from_record(*derived, *recorded);
  return derived;
}

}  // namespace memplan::tflite
