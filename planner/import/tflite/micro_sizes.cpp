#include "import/tflite/micro_sizes.hpp"

#include <algorithm>
#include <deque>

#include "import/tflite/builtins.hpp"
#include "import/tflite/evaluator.hpp"
#include "import/tflite/results.hpp"
#include "import/tflite/shape_rules.hpp"

namespace memplan::tflite {
namespace {

using shapes::Shape;

/// Their kernels replace the output's recorded shape with one that they work out.
constexpr std::string_view resizing_operators =
    "BATCH_MATMUL DEPTH_TO_SPACE EMBEDDING_LOOKUP GATHER GATHER_ND L2_POOL_2D "
    "SPACE_TO_DEPTH";

/// By the operator's rule, and the record for the extents that the rule leaves open.
std::optional<Shape> needed_shape(const Operands& in, std::size_t output, const Shape& recorded) {
  if (in.find(0) == nullptr) return std::nullopt;
  // Its kernel goes by the number of elements, whatever its second input says.
  if (in.op.builtin == "RESHAPE") return in.shape(0);

  std::optional<Shape> derived = derive_shape(in, output);
  if (!derived) return std::nullopt;
  fill_from_record(*derived, recorded);
  if (std::ranges::count(*derived, open_extent) > 0) return std::nullopt;
  return derived;
}

}  // namespace

Bytes micro_bytes(shapes::Dtype dtype, const Shape& shape) {
  const Bytes bits = shapes::bits_of(dtype);
  if (bits == 0) throw Error("its type has no fixed size");
  const Bytes element_bytes = std::max<Bytes>(bits / 8, 1);
  const Bytes count = shapes::element_count(shape).as_index();
  if (count > micro_largest_arena / element_bytes) throw Error("it takes 2 GiB or more");
  return count * element_bytes;
}

void MicroSizes::prepare(std::size_t subgraph, const Operator& op) {
  if (op.builtin != "RESHAPE" || op.inputs.empty() || op.outputs.size() != 1) return;
  if (op.inputs.front() == omitted || op.outputs.front() == omitted) return;
  const Tensor& input = record_of(model_, subgraph, op.inputs.front());
  const Tensor& output = record_of(model_, subgraph, op.outputs.front());

  Shape shape(output.shape.begin(), output.shape.end());
  if (op.inputs.size() == 1 && is_old_scalar(output.shape)) shape.clear();
  try {
    if (fill_to_count(shape, shapes::element_count(shape_of(input)))) completed_[&output] = shape;
  } catch (const Error&) {
    completed_.erase(&output);  // The record stands, and `shape_of` says what is wrong with it.
  }
}

bool MicroSizes::outgrows_record(std::size_t subgraph, const Operator& op) const {
  const bool is_resized = is_one_of(op, resizing_operators);
  try {
    std::deque<shapes::Value> values;
    Operands in{op};
    for (const std::int32_t input : op.inputs) {
      in.inputs.push_back(nullptr);
      if (input == omitted) continue;
      const Tensor& tensor = record_of(model_, subgraph, input);
      values.push_back({.dtype = tensor.dtype, .shape = shape_of(tensor)});
      read_cells(tensor.data, values.back());
      in.inputs.back() = &values.back();
    }

    for (std::size_t i = 0; i < op.outputs.size(); ++i) {
      if (op.outputs[i] == omitted) continue;
      const Tensor& output = record_of(model_, subgraph, op.outputs[i]);
      if (result_dtype(op, output) != output.dtype) return true;
      const Shape recorded = shape_of(output);
      const std::optional<Shape> needed = needed_shape(in, i, recorded);
      // Another shape of the same size could still enlarge a later result.
      if (is_resized && needed != recorded) return true;
      if (needed && shapes::element_count(*needed) > shapes::element_count(recorded)) return true;
    }
    return false;
  } catch (const Error&) {
    return is_resized;
  }
}

Shape MicroSizes::shape_of(const Tensor& tensor) const {
  const auto found = completed_.find(&tensor);
  return found == completed_.end() ? recorded_shape(tensor) : found->second;
}

}  // namespace memplan::tflite
