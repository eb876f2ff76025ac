#include "formats/tflite/micro_sizes.hpp"

#include <algorithm>
#include <deque>

#include "formats/tflite/builtins.hpp"
#include "formats/tflite/evaluator.hpp"
#include "formats/tflite/results.hpp"
#include "formats/tflite/shape_rules.hpp"
#include "shapes/broadcast.hpp"
#include "shapes/call.hpp"

namespace memplan::tflite {
namespace {

using shapes::Shape;

/// Their kernels replace the output's recorded shape with one that they work out.
constexpr std::string_view resizing_operators =
    "BATCH_MATMUL DEPTH_TO_SPACE EMBEDDING_LOOKUP GATHER GATHER_ND L2_POOL_2D "
    "SPACE_TO_DEPTH";

Shape with_blocks_moved(const Operands& in) {
  const Shape& from = in.shape(0, 4);
  const std::int64_t side = in.op.options.int32(0);
  shapes::require(side > 0, "its block size is not positive");
  if (in.op.builtin == "DEPTH_TO_SPACE") {
    return {from[0], from[1] * side, from[2] * side, from[3] / (side * side)};
  }
  return {from[0], from[1] / side, from[2] / side, shapes::times(from[3], side * side)};
}

/// By the operator's rule, and the record for the extents that the rule leaves open.
std::optional<Shape> needed_shape(const Subgraph& subgraph, const Operator& op,
                                  const Shape& recorded) {
  std::deque<shapes::Value> values;
  Operands in{op};
  for (const std::int32_t input : op.inputs) {
    if (input == omitted) {
      in.inputs.push_back(nullptr);
      continue;
    }
    const Tensor& tensor = subgraph.tensors[static_cast<std::size_t>(input)];
    values.push_back({.dtype = tensor.dtype, .shape = recorded_shape(tensor)});
    read_cells(tensor.data, values.back());
    in.inputs.push_back(&values.back());
  }
  if (in.find(0) == nullptr) return std::nullopt;
  // Its kernel goes by the number of elements, whatever its second input says.
  if (op.builtin == "RESHAPE") return in.shape(0);
  if (is_one_of(op, "DEPTH_TO_SPACE SPACE_TO_DEPTH")) return with_blocks_moved(in);

  std::optional<Shape> derived = derive_shape(in);
  if (!derived) return std::nullopt;
  fill_from_record(*derived, recorded);
  if (std::ranges::count(*derived, open_extent) > 0) return std::nullopt;
  return derived;
}

}  // namespace

Bytes micro_bytes(const Tensor& tensor) {
  const Bytes bits = shapes::bits_of(tensor.dtype);
  if (bits == 0) throw Error("its type has no fixed size");
  const Bytes element_bytes = std::max<Bytes>(bits / 8, 1);
  const auto count = static_cast<Bytes>(shapes::element_count(recorded_shape(tensor)));
  if (count > micro_largest_arena / element_bytes) throw Error("it takes 2 GiB or more");
  return count * element_bytes;
}

bool outgrows_record(const Subgraph& subgraph, const Operator& op) {
  if (op.outputs.empty() || op.outputs.front() == omitted) return false;
  const bool is_resized = is_one_of(op, resizing_operators);
  try {
    const Shape recorded =
        recorded_shape(subgraph.tensors[static_cast<std::size_t>(op.outputs.front())]);
    const std::optional<Shape> needed = needed_shape(subgraph, op, recorded);
    // Another shape of the same size could still enlarge a later result.
    if (is_resized) return needed != recorded;
    return needed && shapes::element_count(*needed) > shapes::element_count(recorded);
  } catch (const Error&) {
    return is_resized;
  }
}

}  // namespace memplan::tflite
