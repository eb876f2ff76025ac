#include "import/tflite/aliases.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "import/tflite/builtins.hpp"
#include "import/tflite/slots.hpp"

namespace memplan::tflite {
namespace {

// clang-format off
constexpr auto equivalents = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ABS", "Abs"}, {"ADD", "Add"}, {"ADD_N", "Sum"}, {"BITWISE_XOR", "BitwiseXor"},
    {"CAST", "Cast"}, {"CEIL", "Ceil"}, {"COS", "Cos"}, {"DIV", "Div"}, {"ELU", "Elu"},
    {"EQUAL", "Equal"}, {"EXP", "Exp"}, {"FLOOR", "Floor"}, {"FLOOR_MOD", "Mod"}, {"GELU", "Gelu"},
    {"GREATER", "Greater"}, {"GREATER_EQUAL", "GreaterOrEqual"}, {"HARD_SWISH", "HardSwish"},
    {"LEAKY_RELU", "LeakyRelu"}, {"LESS", "Less"}, {"LESS_EQUAL", "LessOrEqual"}, {"LOG", "Log"},
    {"LOGICAL_AND", "And"}, {"LOGICAL_NOT", "Not"}, {"LOGICAL_OR", "Or"}, {"LOGISTIC", "Sigmoid"},
    {"LOG_SOFTMAX", "LogSoftmax"}, {"MAXIMUM", "Max"}, {"MINIMUM", "Min"}, {"MUL", "Mul"},
    {"NEG", "Neg"}, {"POW", "Pow"}, {"PRELU", "PRelu"}, {"RELU", "Relu"}, {"RELU6", "Clip"},
    {"RELU_0_TO_1", "Clip"}, {"RELU_N1_TO_1", "Clip"}, {"RIGHT_SHIFT", "BitShift"},
    {"ROUND", "Round"}, {"SELECT", "Where"}, {"SELECT_V2", "Where"}, {"SIGN", "Sign"},
    {"SIN", "Sin"}, {"SOFTMAX", "Softmax"}, {"SQRT", "Sqrt"}, {"SUB", "Sub"}, {"TANH", "Tanh"}});
// clang-format on

/// Their kernels copy bytes, whatever the quantisation.
constexpr std::string_view reshapes = "RESHAPE SQUEEZE EXPAND_DIMS STABLEHLO_RESHAPE";

/// Moving only axes of extent 1 moves no byte.
bool is_idle_transpose(const Operands& in) {
  const shapes::Shape& shape = in.shape(0);
  shapes::Ints moved;
  for (const SymInt axis : in.cells(1)) {
    if (axis < 0 || axis >= std::ssize(shape)) return false;
    if (!are_always_equal(shape[axis.as_index()], 1)) moved.push_back(axis);
  }
  return std::ranges::is_sorted(moved);
}

bool moves_nothing(const Operands& in) {
  const Operator& op = in.op;
  if (op.builtin == "TRANSPOSE") return is_idle_transpose(in);
  if (op.builtin == "CONCATENATION") {
    return !op.options.flag(concatenation_slot::fused_activation_function);
  }
  if (op.builtin == "STRIDED_SLICE") return only_steps_forward(in);
  if (is_one_of(op, "PAD PADV2 MIRROR_PAD")) {
    return std::ranges::all_of(in.cells(1), [](SymInt pad) { return pad == 0; });
  }
  return is_one_of(op, "BROADCAST_TO CAST SLICE SPLIT_V TILE");
}

}  // namespace

std::string_view onnx_equivalent(const Operator& op) {
  for (const auto& [builtin, onnx_type] : equivalents) {
    if (builtin == op.builtin) return onnx_type;
  }
  return {};
}

bool are_quantised_alike(const Tensor& a, const Tensor& b) {
  return a.scales.size() <= sizeof(float) && a.zero_points.size() <= sizeof(std::int64_t) &&
         a.scales == b.scales && a.zero_points == b.zero_points;
}

bool is_view(const Operands& in, const Tensor& input, const Tensor& output) {
  if (input.dtype != output.dtype) return false;
  if (is_one_of(in.op, reshapes)) return true;
  try {
    return are_quantised_alike(input, output) && moves_nothing(in);
  } catch (const Unknown&) {
    return false;
  }
}

bool is_view_at_any_size(const Operator& op) {
  return is_one_of(op, reshapes) || op.builtin == "CAST";
}

}  // namespace memplan::tflite
