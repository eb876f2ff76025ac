#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

/// A real signal's spectrum is symmetric, so this many of its bins tell all.
SymInt unique_bins(SymInt length) { return length / 2 + 1; }

Shape dft_shape(const Call& call) {
  Shape shape = shape_from_rank(call, 0, 2);
  const SymInt axis = call.has_input(2) ? call.scalar_int(2)
                                        : call.int_attribute("axis", call.opset() < 20 ? 1 : -2);
  const std::size_t index = axis_index(axis, shape.size());
  require(index + 1 < shape.size(), "the last axis holds complex numbers, not a signal");
  const bool is_onesided = call.int_attribute("onesided", 0) != 0;
  const bool gives_reals = is_onesided && call.int_attribute("inverse", 0) != 0;
  SymInt length = gives_reals ? times(shape[index] - 1, 2) : shape[index];
  if (call.has_input(1)) length = call.scalar_int(1);
  shape[index] = is_onesided && !gives_reals ? unique_bins(length) : length;
  shape.back() = gives_reals ? 1 : 2;
  return shape;
}

Shape stft_shape(const Call& call) {
  const Shape& signal = call.shape(0, 2, 3);
  SymInt frame = signal[1];
  if (call.has_input(2)) {
    frame = call.shape(2, 1, 1)[0];
  } else if (call.has_input(3)) {
    frame = call.scalar_int(3);
  }
  require(frame > 0 && frame <= signal[1], "its frame is empty or longer than the signal");
  const SymInt frames = divide_up(signal[1] - frame + 1, call.scalar_int(1));
  const bool is_onesided = call.int_attribute("onesided", 1) != 0;
  return {signal[0], frames, is_onesided ? unique_bins(frame) : frame, 2};
}

void set_output_datatype(Call& call) {
  call.set_type(0, type_attribute(call, "output_datatype").value_or(Dtype::f32));
}

void window(Call& call) {
  set_output_datatype(call);
  call.set_shape(0, {call.scalar_int(0)});
}

void mel_weight_matrix(Call& call) {
  set_output_datatype(call);
  call.set_shape(0, {unique_bins(call.scalar_int(1)), call.scalar_int(0)});
}

}  // namespace

Family signal_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"BlackmanWindow", window},
      {"DFT", shaped<dft_shape>},
      {"HammingWindow", window},
      {"HannWindow", window},
      {"MelWeightMatrix", mel_weight_matrix},
      {"STFT", shaped<stft_shape>},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
