#include "import/shapes/bounds.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "import/shapes/rules/standard/common.hpp"
#include "memplan/basics.hpp"

namespace memplan::shapes {
namespace {

// An operator is monotone if no extent of an output grows when an extent of an input shrinks.
// Those whose output has the shape of their first input are too, and need no entry.
// clang-format off
constexpr auto monotone = std::to_array<std::string_view>({
    "Add", "And", "ArgMax", "ArgMin", "BatchNormalization", "BitShift", "BitwiseAnd", "BitwiseOr",
    "BitwiseXor", "Cast", "CastLike", "CenterCropPad", "Concat", "DepthToSpace", "DequantizeLinear",
    "Div", "Dropout", "DynamicQuantizeLinear", "Einsum", "Equal", "Expand", "EyeLike", "Flatten",
    "GRU", "Gather", "GatherElements", "Gemm", "Greater", "GreaterOrEqual", "GridSample",
    "Identity", "IsInf", "IsNaN", "LSTM", "LayerNormalization", "Less", "LessOrEqual", "MatMul",
    "MatMulInteger", "Max", "MaxRoiPool", "Mean", "Min", "Mod", "Mul", "Not", "OneHot", "Or", "Pad",
    "Pow", "QLinearMatMul", "QuantizeLinear", "RMSNormalization", "RNN", "ReduceL1", "ReduceL2",
    "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd",
    "ReduceSum", "ReduceSumSquare", "Reshape", "RoiAlign", "Shape", "Size", "SpaceToDepth", "Sub",
    "Sum", "Tile", "TopK", "Transpose", "Unique", "Unsqueeze", "Where", "Xor"});

/// A smaller kernel, or a shorter tuple of indices, makes a larger output.
constexpr auto monotone_in_first_input = std::to_array<std::string_view>({
    "AveragePool", "Conv", "ConvInteger", "ConvTranspose", "GatherND", "GlobalAveragePool",
    "GlobalLpPool", "GlobalMaxPool", "LpPool", "MaxPool", "QLinearConv"});
// clang-format on

static_assert(std::ranges::is_sorted(monotone) && std::ranges::is_sorted(monotone_in_first_input));

template <class Predicate>
bool any_input(const Call& call, std::size_t first, Predicate test) {
  for (std::size_t i = first; i < call.input_count(); ++i) {
    if (call.has_input(i) && std::invoke(test, call.input(i))) return true;
  }
  return false;
}

/// A start that counts from the end moves down as the axis shrinks, away from a fixed end.
bool is_monotone_slice(const Call& call) {
  const Ints starts = standard::list_argument(call, "starts", 1);
  const Ints ends = standard::list_argument(call, "ends", 2);
  const Ints axes = standard::list_argument(call, "axes", 3);
  const Ints steps = standard::list_argument(call, "steps", 4);
  const Shape& shape = call.shape(0);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const SymInt extent = shape.at(axes.empty() ? i : axis_index(axes.at(i), shape.size()));
    if (starts[i] < 0 && ends.at(i) >= 0 && ends.at(i) < extent) return false;
  }
  return std::ranges::all_of(steps, [](SymInt step) { return step > 0; });
}

/// The last piece of an uneven split takes what is left, which can be more of a shorter axis.
bool is_monotone_split(const Call& call) {
  return !standard::list_argument(call, "split", 1).empty() ||
         call.output(0).shape == call.output(call.output_count() - 1).shape;
}

/// `at_bounds` is the same call with each bound taken for the shape, and has a sized output.
bool is_monotone(const Rule& rule, const Call& call, const Call& at_bounds) {
  if (any_input(call, 0, &Value::bounds_only_size)) return false;
  if (rule.infer == standard::like_input) return true;
  if (rule.type == "Slice") return is_monotone_slice(at_bounds);
  if (rule.type == "Split") return is_monotone_split(at_bounds);
  // Keeping the aspect ratio makes one axis longer as another shrinks.
  if (rule.type == "Resize") {
    return at_bounds.string_attribute("keep_aspect_ratio_policy", "stretch") == "stretch";
  }
  // Without axes, the rank depends on which extents are 1.
  if (rule.type == "Squeeze") return !standard::list_argument(at_bounds, "axes", 1).empty();
  if (std::ranges::binary_search(monotone, rule.type)) return true;
  return std::ranges::binary_search(monotone_in_first_input, rule.type) &&
         !any_input(call, 1, &Value::is_bound);
}

/// A call's inputs, with each bound made either a true shape or no shape.
class UnboundInputs {
 public:
  enum class Bounds : std::uint8_t { as_shapes, dropped };

  UnboundInputs(const Call& call, Bounds bounds)
      : values_(call.input_count()), pointers_(call.input_count()) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (!call.has_input(i)) continue;
      Value& value = values_[i] = call.input(i);
      if (value.is_bound && bounds == Bounds::dropped) value.shape.reset();
      value.is_bound = false;
      pointers_[i] = &value;
    }
  }

  [[nodiscard]] std::span<const Value* const> pointers() const { return pointers_; }

 private:
  std::vector<Value> values_;
  std::vector<const Value*> pointers_;
};

/// Each output at its largest, or with no shape if that is not proved.
std::vector<Value> largest_outputs(const Rule& rule, const Call& call) {
  const UnboundInputs inputs(call, UnboundInputs::Bounds::as_shapes);
  Call at_bounds = call.with_inputs(inputs.pointers());
  try {
    apply_rule(rule, at_bounds);
  } catch (const Error&) {
    // It may well be valid at the sizes that a run has.
    return std::vector<Value>(call.output_count());
  }
  bool is_sized = false;
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    is_sized = is_sized || at_bounds.output(i).shape.has_value();
  }
  if (is_sized && is_monotone(rule, call, at_bounds)) return at_bounds.take_outputs();
  return std::vector<Value>(call.output_count());
}

}  // namespace

bool reads_bound(const Call& call) { return any_input(call, 0, &Value::is_bound); }

void apply_rule_to_bounds(const Rule& rule, Call& call) {
  const UnboundInputs inputs(call, UnboundInputs::Bounds::dropped);
  Call unsized = call.with_inputs(inputs.pointers());
  apply_rule(rule, unsized);
  if (unsized.is_random()) call.set_random();

  const std::vector<Value> largest = largest_outputs(rule, call);
  const bool follows_rank_alone = rule.type == "Shape" || rule.type == "Size";
  for (std::size_t i = 0; i < largest.size(); ++i) {
    Value output = unsized.output(i);
    if (!output.shape && largest[i].shape) {
      output = {.dtype = largest[i].dtype,
                .shape = largest[i].shape,
                .depends_on_data = true,
                .is_bound = !follows_rank_alone};
    }
    call.set_value(i, std::move(output));
  }
}

std::optional<std::size_t> rank_of_selection(const Call& call) {
  if (call.type() == "NonZero" || call.type() == "NonMaxSuppression") return 2;
  if (call.type() != "Compress" && call.type() != "Unique") return std::nullopt;
  if (call.find_attribute("axis") == nullptr) return 1;
  return call.input(0).known_rank();
}

}  // namespace memplan::shapes
