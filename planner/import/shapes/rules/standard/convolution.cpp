#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/tables.hpp"
#include "memplan/basics.hpp"

namespace memplan::shapes::standard {
namespace {

/// How a kernel moves along one spatial axis.
struct Window {
  /// From its first tap to its last, dilation included.
  SymInt reach = 1;
  SymInt stride = 1;
  SymInt pad_before = 0;
  SymInt pad_after = 0;
};

Ints per_axis_attribute(const Call& call, std::string_view name, std::size_t count,
                        SymInt fallback) {
  Ints values = call.ints_attribute(name, Ints());
  if (values.empty()) values.assign(count, fallback);
  if (values.size() != count) {
    throw Error(fmt::format("'{}' has {} numbers, not {}", name, values.size(), count));
  }
  return values;
}

bool pads_to_same(const Call& call) {
  return call.string_attribute("auto_pad", "").starts_with("SAME");
}

std::vector<Window> windows_of(const Call& call, const Shape& x, const Ints& kernel) {
  const std::size_t rank = kernel.size();
  require(rank + 2 == x.size(), "its kernel and its input differ in their number of spatial axes");
  const Ints strides = per_axis_attribute(call, "strides", rank, 1);
  const Ints dilations = per_axis_attribute(call, "dilations", rank, 1);
  const Ints pads = call.string_attribute("auto_pad", "") == "VALID"
                        ? Ints(2 * rank)
                        : per_axis_attribute(call, "pads", 2 * rank, 0);
  std::vector<Window> windows(rank);
  for (std::size_t i = 0; i < rank; ++i) {
    require(kernel[i] > 0 && strides[i] > 0 && dilations[i] > 0,
            "a kernel extent, stride or dilation is not positive");
    windows[i] = {plus(times(kernel[i] - 1, dilations[i]), 1), strides[i], pads[i], pads[rank + i]};
  }
  return windows;
}

SymInt count_positions(SymInt extent, const Window& window, bool rounds_up) {
  const SymInt end = plus(extent, window.pad_before);
  const SymInt slack = end + window.pad_after - window.reach;
  // Division towards zero, as in the runtimes: a window may overhang by less than a stride.
  const SymInt steps = rounds_up ? divide_up(slack, window.stride) : slack / window.stride;
  const bool last_starts_in_padding = rounds_up && times(steps, window.stride) >= end;
  return last_starts_in_padding ? steps : plus(steps, 1);
}

/// The shape after a kernel has slid over `x`.
Shape slid_shape(const Call& call, const Shape& x, SymInt channels, const Ints& kernel) {
  const bool is_same = pads_to_same(call);
  const bool rounds_up = call.int_attribute("ceil_mode", 0) != 0;
  Shape shape{x[0], channels};
  for (const Window& window : windows_of(call, x, kernel)) {
    const SymInt extent = x[shape.size()];
    shape.push_back(is_same ? divide_up(extent, window.stride)
                            : count_positions(extent, window, rounds_up));
    require(shape.back() >= 0, "its kernel is larger than its padded input");
  }
  return shape;
}

/// The extent from which a window would give this one.
SymInt unslid_extent(SymInt extent, const Window& window) {
  const SymInt covered = plus(times(extent - 1, window.stride), window.reach);
  return covered - window.pad_before - window.pad_after;
}

template <std::size_t weights_input>
Shape conv_shape(const Call& call) {
  const Shape& x = shape_from_rank(call, 0, 3);
  const Shape& weights = call.shape(weights_input, x.size(), x.size());
  require(times(weights[1], call.int_attribute("group", 1)) == x[1],
          "its input and its weights differ in their channels");
  Shape shape = slid_shape(call, x, weights[0], part(weights, 2));
  require(element_count(part(shape, 2)) > 0 || element_count(x) == 0,
          "its kernel is larger than its padded input");
  return shape;
}

Shape conv_transpose_shape(const Call& call) {
  const Shape& x = shape_from_rank(call, 0, 3);
  const Shape& weights = call.shape(1, x.size(), x.size());
  const std::size_t rank = x.size() - 2;
  Shape shape{x[0], times(weights[1], call.int_attribute("group", 1))};
  if (const Ints given = call.ints_attribute("output_shape", Ints()); !given.empty()) {
    require(given.size() == rank || given.size() == x.size(), "'output_shape' has the wrong rank");
    return joined(shape, part(given, given.size() - rank));
  }
  const std::vector<Window> windows = windows_of(call, x, part(weights, 2));
  const Ints extra = per_axis_attribute(call, "output_padding", rank, 0);
  for (std::size_t i = 0; i < rank; ++i) {
    shape.push_back(pads_to_same(call) ? times(x[2 + i], windows[i].stride)
                                       : plus(unslid_extent(x[2 + i], windows[i]), extra[i]));
  }
  return shape;
}

Shape pool_shape(const Call& call) {
  const Shape& x = shape_from_rank(call, 0, 3);
  return slid_shape(call, x, x[1], call.ints_attribute("kernel_shape"));
}

void max_pool(Call& call) {
  call.set_type(1, Dtype::i64);
  shaped<pool_shape>(call);
  if (call.output_count() > 1) call.set_shape(1, pool_shape(call));
}

Shape global_pool_shape(const Call& call) {
  Shape shape = shape_from_rank(call, 0, 2);
  std::fill(shape.begin() + 2, shape.end(), 1);
  return shape;
}

Shape unpool_shape(const Call& call) {
  if (call.has_input(2)) return call.ints(2);
  const Shape& x = shape_from_rank(call, 0, 3);
  Shape shape = part(x, 0, 2);
  for (const Window& window : windows_of(call, x, call.ints_attribute("kernel_shape"))) {
    shape.push_back(unslid_extent(x[shape.size()], window));
  }
  return shape;
}

Shape col2im_shape(const Call& call) {
  const Shape& columns = call.shape(0, 3, 3);
  const SymInt channels = divide_exactly(columns[1], element_count(call.ints(2)));
  return joined({columns[0], channels}, call.ints(1));
}

void causal_conv(Call& call) {
  call.set_like(0, 0);
  call.set_type(1, call.dtype(0));
  const Shape& x = call.shape(0, 3, 3);
  const SymInt history = times(call.shape(1, 3, 3)[2] - 1, call.int_attribute("dilation", 1));
  call.set_shape(1, {x[0], x[1], history});
}

}  // namespace

Family convolution_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"AveragePool", shaped<pool_shape>},
      {"CausalConvWithState", causal_conv},
      {"Col2Im", shaped<col2im_shape>},
      {"Conv", shaped<conv_shape<1>>},
      {"ConvInteger", typed<Dtype::i32, conv_shape<1>>},
      {"ConvTranspose", shaped<conv_transpose_shape>},
      {"DeformConv", shaped<conv_shape<1>>},
      {"GlobalAveragePool", shaped<global_pool_shape>},
      {"GlobalLpPool", shaped<global_pool_shape>},
      {"GlobalMaxPool", shaped<global_pool_shape>},
      {"LpPool", shaped<pool_shape>},
      {"MaxPool", max_pool},
      {"MaxUnpool", shaped<unpool_shape>},
      {"QLinearConv", shaped<conv_shape<3>, 7>},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
