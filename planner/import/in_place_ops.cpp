#include "import/in_place_ops.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include "base/messages.hpp"

namespace memplan {
namespace {

// clang-format off
/// Each element of the output depends on the same element of the inputs alone.
constexpr auto elementwise = std::to_array<std::string_view>({
    "Abs", "Acos", "Acosh", "Add", "And", "Asin", "Asinh", "Atan", "Atanh", "BiasGelu", "BitShift",
    "BitwiseAnd", "BitwiseNot", "BitwiseOr", "BitwiseXor", "Cast", "Ceil", "Celu", "Clip", "Cos",
    "Cosh", "Div", "Elu", "Equal", "Erf", "Exp", "FastGelu", "Floor", "Gelu", "Greater",
    "GreaterOrEqual", "HardSigmoid", "HardSwish", "LeakyRelu", "Less", "LessOrEqual", "Log", "Max",
    "Mean", "Min", "Mish", "Mod", "Mul", "Neg", "Not", "Or", "PRelu", "Pow", "QuickGelu",
    "Reciprocal", "Relu", "Round", "Selu", "Shrink", "Sigmoid", "Sign", "Sin", "Sinh", "Softplus",
    "Softsign", "Sqrt", "Sub", "Sum", "Swish", "Tan", "Tanh", "ThresholdedRelu", "Where", "Xor"});

constexpr auto over_first_input = std::to_array<std::string_view>({
    "BatchNormalization", "CastLike", "Dropout", "LayerNormalization", "LogSoftmax",
    "RMSNormalization", "ScatterElements", "ScatterND", "Softmax", "Trilu"});
// clang-format on

/// Every node of a model is looked up here.
Overwrites listed_for(std::string_view onnx_type) {
  static const auto by_type = [] {
    std::unordered_map<std::string_view, Overwrites> all;
    for (const std::string_view type : elementwise) all[type] = Overwrites::any_input;
    for (const std::string_view type : over_first_input) all[type] = Overwrites::first_input;
    return all;
  }();
  const auto found = by_type.find(onnx_type);
  return found == by_type.end() ? Overwrites::nothing : found->second;
}

bool is_chosen(std::string_view type, std::string_view onnx_type,
               const std::vector<std::string>& chosen) {
  return names_type(chosen, type) || names_type(chosen, onnx_type);
}

}  // namespace

bool is_left_to_default(std::string_view type, std::string_view onnx_type,
                        const std::optional<std::vector<std::string>>& chosen) {
  return !chosen || (names_type(*chosen, default_types) && !is_chosen(type, onnx_type, *chosen));
}

Overwrites overwrites_of(std::string_view type, std::string_view onnx_type,
                         const std::optional<std::vector<std::string>>& chosen) {
  const bool is_named = chosen && is_chosen(type, onnx_type, *chosen);
  if (!is_named && !is_left_to_default(type, onnx_type, chosen)) return Overwrites::nothing;
  const Overwrites listed = listed_for(onnx_type);
  return is_named && listed == Overwrites::nothing ? Overwrites::first_input : listed;
}

CacheUpdate cache_update_of(std::string_view type, std::string_view onnx_type, std::size_t output,
                            std::size_t input,
                            const std::optional<std::vector<std::string>>& chosen) {
  const bool is_named = chosen && is_chosen(type, onnx_type, *chosen);
  if (!is_named && !is_left_to_default(type, onnx_type, chosen)) return CacheUpdate::none;
  if (onnx_type == "GroupQueryAttention") {
    const bool is_cache = (output == 1 || output == 2) && input == output + 2;
    return is_cache ? CacheUpdate::same_shape : CacheUpdate::none;
  }
  if (output > 0 || input > 0) return CacheUpdate::none;
  if (onnx_type == "TensorScatter" || onnx_type == "Scatter") return CacheUpdate::same_shape;
  const bool joins = type == "Concat" || type == "CONCATENATION";
  return is_named && joins ? CacheUpdate::append : CacheUpdate::none;
}

std::size_t operands_read_in_time(std::string_view onnx_type, std::int64_t opset,
                                  shapes::Dtype dtype) {
  // These keep an interim result in the output, and then read the input again. The exact Gelu
  // does so only without AVX-512, so a test may not see it fail.
  if (onnx_type == "Gelu" || onnx_type == "FastGelu" || onnx_type == "QuickGelu") return 0;
  if (onnx_type == "LogSoftmax" && dtype == shapes::Dtype::f64) return 0;
  // Before they could broadcast, these gathered their result in the output.
  if (opset < 8 && (onnx_type == "Max" || onnx_type == "Min")) return 1;
  if (opset < 8 && (onnx_type == "Mean" || onnx_type == "Sum")) return 2;
  return std::numeric_limits<std::size_t>::max();
}

bool names_type(const std::vector<std::string>& chosen, std::string_view type) {
  return !type.empty() && std::ranges::find(chosen, lower_case(type), lower_case) != chosen.end();
}

}  // namespace memplan
