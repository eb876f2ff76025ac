#include "import/tflite/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "import/shapes/call.hpp"
#include "import/tflite/bounds.hpp"
#include "import/tflite/builtins.hpp"
#include "import/tflite/evaluator.hpp"
#include "import/tflite/shape_rules.hpp"
#include "import/tflite/tensor_lists.hpp"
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

bool is_open(SymInt extent) { return extent == open_extent; }
bool is_complete(const Shape& shape) { return std::ranges::none_of(shape, is_open); }

/// An older file's scalar may be an unknown shape, which only a rule can tell.
bool has_certain_rank(const Tensor& record) { return record.has_rank || !record.shape.empty(); }

bool is_unsized(const Value* value) {
  return value != nullptr && (!value->has_size() || value->is_bound);
}

/// A reshape's one open extent follows from the number of elements, whatever its second input says.
void complete_reshape(const Operands& in, Shape& shape) {
  const Value* input = in.find(0);
  if (input == nullptr || !input->shape || (input->is_bound && !in.takes_bounds)) return;
  if (std::ranges::count_if(shape, is_open) != 1) return;
  Shape trial = shape;
  if (fill_to_count(trial, shapes::element_count(*input->shape))) shape = std::move(trial);
}

/// The operator's rule, and the record for what that leaves open.
std::optional<Shape> derive_with_record(const Operands& in, std::size_t index,
                                        std::optional<Shape> recorded) {
  std::optional<Shape> derived = derive_shape(in, index);
  if (derived && recorded) fill_from_record(*derived, *recorded);
  if (derived) return derived;
  if (recorded && in.op.builtin == "RESHAPE") complete_reshape(in, *recorded);
  return recorded;
}

/// That had no rules for custom operators, evaluated neither RANK nor RANGE, believed any complete
/// record, and took a bound for the shape.
bool differs_from_first_release(const Operands& in, const Value& value,
                                const std::optional<Shape>& recorded) {
  if (reads_bound(in)) return true;
  if (!value.shape) return recorded && is_complete(*recorded);
  if (in.op.builtin.empty()) return value.shape != recorded;
  return value.cells && is_one_of(in.op, "RANK RANGE");
}

}  // namespace

Drift drift_of(const Value& value, const Tensor& record) {
  if (!value.shape || value.is_bound) {
    const bool is_admitted = has_open_extent(record) || (record.shape.empty() && !record.has_rank);
    return is_admitted ? Drift::within_signature : Drift::beyond_signature;
  }
  if (std::ranges::equal(*value.shape, record.shape)) return Drift::none;
  const auto fits = [](SymInt extent, SymInt fixed) { return is_open(fixed) || extent == fixed; };
  const bool is_allowed = std::ranges::equal(*value.shape, record.signature, fits);
  return is_allowed ? Drift::within_signature : Drift::beyond_signature;
}

bool nearly_agrees(const Value& value, const Tensor& record) {
  if (!value.shape || value.is_bound || !has_certain_rank(record)) return false;
  const auto without_ones = std::views::filter([](SymInt extent) { return extent != 1; });
  return std::ranges::equal(*value.shape | without_ones, record.signature | without_ones);
}

bool has_open_extent(const Tensor& tensor) {
  return std::ranges::any_of(tensor.signature, is_open);
}

bool lacks_rank(const Model& model, const Tensor& tensor, bool is_from_custom) {
  return tensor.shape.empty() && !tensor.has_rank && (model.marks_ranks || is_from_custom);
}

void check_shape(const Shape& shape) {
  if (shape.size() > shapes::max_rank || !std::ranges::all_of(shape, fits_32_bits)) {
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
                  (!is_one_of(in.op, "SHAPE RANK") && std::ranges::any_of(in.inputs, is_data))),
      reads_unsized_(std::ranges::any_of(in.inputs, is_unsized)) {}

Result Results::of(std::size_t index, const Tensor& record) const {
  const Operator& op = in_.op;
  Value value{.dtype = result_dtype(op, record), .depends_on_data = reads_data_ || reads_unsized_};
  if (index == 0) follow_list(in_, value);
  if (index == 0 && is_one_of(op, "WHERE UNIQUE")) {
    value.rank = op.builtin == "WHERE" ? 2 : 1;
    return {std::move(value)};
  }

  const MaybeShape recorded = believed_shape(record);
  const bool is_certain = has_certain_rank(record);
  const bool is_exact = recorded && is_complete(*recorded) && is_certain && drift_ == Drift::none;
  // A doubtful scalar does not stand in for a rule that fails to tell.
  const MaybeShape usable = is_certain || !has_shape_rule(op, index) ? recorded : std::nullopt;
  const MaybeShape shape =
      is_exact ? checked_shape(index, *recorded) : derive_with_record(in_, index, usable);

  if (shape && is_complete(*shape)) {
    check_shape(*shape);
    value.shape = shape;
    if (op.outputs.size() == 1) evaluate(in_, value);
  } else if (may_depend_on_data() || shapes::bits_of(record.dtype) == 0) {
    if (usable) value.rank = usable->size();
    value.shape = largest_shape(index, usable);
    value.is_bound = value.shape && op.builtin != "SHAPE";
  } else {
    throw Error("the file's shape for it holds only for other inputs, and no rule gives this one");
  }

  const bool is_stale = is_exact && !nearly_agrees(value, record);
  const bool is_revised =
      is_stale || value.dtype != record.dtype || differs_from_first_release(in_, value, recorded);
  return {std::move(value), is_stale, is_revised};
}

void Results::bound(std::size_t index, Value& value) const {
  if (value.shape) return;
  value.shape = worst_case_of(in_, index);
  value.is_bound = value.shape.has_value();
}

/// The record, with `open_extent` where it is a placeholder, unless it cannot be believed at all.
Results::MaybeShape Results::believed_shape(const Tensor& record) const {
  const bool is_placeholder = is_sized_by_data_ && !model_.marks_open_extents;
  if (drift_ == Drift::beyond_signature || is_placeholder ||
      lacks_rank(model_, record, in_.op.builtin.empty())) {
    return std::nullopt;
  }
  return Shape(record.signature.begin(), record.signature.end());
}

/// A tool that edits a model can leave a record stale, and the interpreter goes by the rule.
Shape Results::checked_shape(std::size_t index, const Shape& recorded) const {
  check_shape(recorded);
  Shape shape = recorded;
  try {
    const MaybeShape derived = derive_with_record(in_, index, recorded);
    if (derived && is_complete(*derived)) shape = *derived;
  } catch (const Error&) {
    shape = recorded;  // The kernel may take forms that the rule does not.
  }
  if (in_.op.builtin == "RESHAPE" && in_.find(0) != nullptr) {
    shapes::require(shapes::element_count(shape) == shapes::element_count(in_.shape(0)),
                    "its recorded shape has a different number of elements from its input");
  }
  return shape;
}

/// The most that the output can be, if that follows from the bounds of the inputs.
Results::MaybeShape Results::largest_shape(std::size_t index, const MaybeShape& recorded) const {
  if (!reads_bound(in_)) return std::nullopt;
  const Operands at_bounds{in_.op, in_.inputs, true};
  try {
    MaybeShape shape = derive_with_record(at_bounds, index, recorded);
    if (!shape || !is_complete(*shape)) return std::nullopt;
    check_shape(*shape);
    const bool has_recorded_rank = recorded && recorded->size() == shape->size();
    return is_monotone(at_bounds, has_recorded_rank) ? shape : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // It may well be valid at the sizes that a run has.
  }
}

bool Results::may_depend_on_data() const {
  // A resource variable may be assigned a tensor of any size.
  return is_sized_by_data_ || reads_unsized_ || in_.op.builtin == "READ_VARIABLE" ||
         (in_.op.builtin == "RESHAPE" && is_data(in_.find(1))) ||
         (!has_open_inputs_ && drift_ != Drift::beyond_signature);
}

}  // namespace memplan::tflite
