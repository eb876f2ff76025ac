// Quantised forms of standard operators. Each operand is followed by its scale and zero point.

#include <array>

#include "import/shapes/broadcast.hpp"
#include "import/shapes/rules/microsoft/common.hpp"
#include "import/shapes/rules/microsoft/families.hpp"

namespace memplan::shapes::microsoft {
namespace {

void quantize(Call& call) {
  call.set(0, call.has_input(2) ? call.dtype(2) : Dtype::u8, call.shape(0));
}

void dequantize(Call& call) { call.set(0, call.dtype(1), call.shape(0)); }

void binary(Call& call) { call.set(0, call.dtype(0), broadcast(call.shape(0), call.shape(3))); }

void where(Call& call) {
  call.set(0, call.dtype(1), broadcast(call.shape(0), broadcast(call.shape(1), call.shape(4))));
}

/// The output's scale and zero point come first.
void concat(Call& call) {
  std::vector<Shape> parts;
  for (std::size_t i = 2; i < call.input_count(); i += 3) parts.push_back(call.shape(i));
  call.set(0, call.dtype(2), standard_shape("Concat", parts, call, {"axis"}));
}

/// The weights are [directions, input size, 4 * hidden size], unlike those of LSTM.
void lstm(Call& call) {
  const Shape& input = call.shape(0, 3, 3);
  const SymInt directions = call.shape(1, 3, 3).front();
  const std::int64_t hidden = count_attribute(call, "hidden_size");
  call.set(0, call.dtype(0), {input[0], directions, input[1], hidden});
  call.set(1, call.dtype(0), {directions, input[1], hidden});
  call.set(2, call.dtype(0), {directions, input[1], hidden});
}

}  // namespace

Family quantized_rules() {
  static constexpr std::array rules = {
      Rule{"DequantizeLinear", dequantize}, Rule{"DynamicQuantizeLSTM", lstm},
      Rule{"QLinearAdd", binary},           Rule{"QLinearConcat", concat},
      Rule{"QLinearLeakyRelu", like_input}, Rule{"QLinearMul", binary},
      Rule{"QLinearSigmoid", like_input},   Rule{"QLinearSoftmax", like_input},
      Rule{"QLinearWhere", where},          Rule{"QuantizeLinear", quantize},
  };
  return rules;
}

}  // namespace memplan::shapes::microsoft
