#include <algorithm>
#include <array>
#include <string>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

/// A batch of images of any number of dimensions, with its channels first or last.
struct Images {
  SymInt batch = 0;
  SymInt channels = 0;
  Ints extents;
  bool has_channels_last = false;

  [[nodiscard]] Shape shape() const {
    Shape shape = extents;
    shape.insert(has_channels_last ? shape.end() : shape.begin(), channels);
    shape.insert(shape.begin(), batch);
    return shape;
  }
};

Images images_of(const Operation& op) {
  const Shape& data = op.shape(0, 3, 5);
  if (op.attributes().text("layout", "").ends_with('C')) {
    return {data.front(), data.back(), {data.begin() + 1, data.end() - 1}, true};
  }
  return {data[0], data[1], {data.begin() + 2, data.end()}};
}

/// A number for each spatial axis. None may be below `least`, which is also the default.
Ints per_axis(const Operation& op, std::string_view name, std::size_t rank, SymInt least) {
  Ints values = op.attributes().ints(name);
  if (values.empty() && name != "kernel") values.assign(rank, least);
  require(values.size() == rank && std::ranges::min(values) >= least,
          "the attribute '" + std::string(name) + "' does not suit the input's spatial axes");
  return values;
}

struct Window {
  Window(const Operation& op, std::size_t rank)
      : kernel(per_axis(op, "kernel", rank, 1)),
        stride(per_axis(op, "stride", rank, 1)),
        dilation(per_axis(op, "dilate", rank, 1)),
        pad(per_axis(op, "pad", rank, 0)) {}

  [[nodiscard]] SymInt span(std::size_t axis) const {
    return plus(times(kernel[axis] - 1, dilation[axis]), 1);
  }

  /// Unlike ONNX's, rounding up keeps a last window that starts in the padding.
  [[nodiscard]] Ints slide(Ints extents, bool rounds_up) const {
    for (std::size_t i = 0; i < extents.size(); ++i) {
      const SymInt room = plus(extents[i], times(2, pad[i])) - span(i);
      require(room >= 0, "the kernel is larger than the padded input");
      extents[i] = 1 + room / stride[i] + (rounds_up && room % stride[i] != 0 ? 1 : 0);
    }
    return extents;
  }

  Ints kernel;
  Ints stride;
  Ints dilation;
  Ints pad;
};

/// Weights are laid out like images: [outer, inner / groups, kernel...]. The bias follows them.
void expect_filters(Operation& op, std::size_t input, Images weights) {
  const std::int64_t groups = op.attributes().positive("num_group", 1);
  require(weights.batch % groups == 0 && weights.channels % groups == 0,
          "the channels do not divide into 'num_group' groups");
  weights.channels /= groups;
  op.expect(input, weights.shape());
  op.expect(input + 1, {op.attributes().positive("num_filter")});
}

template <std::size_t weight_input>
void convolution(Operation& op) {
  Images images = images_of(op);
  const Window window(op, images.extents.size());
  const std::int64_t filters = op.attributes().positive("num_filter");
  expect_filters(op, weight_input,
                 {filters, images.channels, window.kernel, images.has_channels_last});
  images.channels = filters;
  images.extents = window.slide(images.extents, false);
  op.add_output(images.shape());
}

void deconvolution(Operation& op) {
  Images images = images_of(op);
  const std::size_t rank = images.extents.size();
  const Window window(op, rank);
  const std::int64_t filters = op.attributes().positive("num_filter");
  expect_filters(op, 1, {images.channels, filters, window.kernel, images.has_channels_last});
  images.channels = filters;

  if (std::ranges::any_of(op.attributes().ints("target_shape"), [](auto n) { return n != 0; })) {
    images.extents = per_axis(op, "target_shape", rank, 1);
  } else {
    const Ints adjustment = per_axis(op, "adj", rank, 0);
    for (std::size_t i = 0; i < rank; ++i) {
      const SymInt full = plus(times(images.extents[i] - 1, window.stride[i]), window.span(i));
      images.extents[i] = plus(plus(full, adjustment[i]), times(-2, window.pad[i]));
    }
  }
  op.add_output(images.shape());
}

void pooling(Operation& op) {
  Images images = images_of(op);
  const std::size_t rank = images.extents.size();
  const std::string_view convention = op.attributes().text("pooling_convention", "valid");
  if (op.attributes().flag("global_pool")) {
    images.extents.assign(rank, 1);
  } else if (convention == "same") {
    require(rank == 1, "the convention 'same' is for one spatial axis only");
    const SymInt stride = per_axis(op, "stride", rank, 1).front();
    images.extents = {plus(images.extents.front(), stride - 1) / stride};
  } else {
    require(convention == "valid" || convention == "full", "its pooling convention is unknown");
    images.extents = Window(op, rank).slide(images.extents, convention == "full");
  }
  op.add_output(images.shape());
}

/// The first input's batch and channels, at another height and width.
void add_resized(Operation& op, const Ints& size) {
  const Shape& data = op.shape(0, 4, 4);
  require(size.size() == 2, "the output's size is not a height and a width");
  op.add_output({data[0], data[1], size[0], size[1]});
}

Ints size_of(const Operation& op, std::size_t input) {
  const Shape& shape = op.shape(input, 4, 4);
  return {shape[2], shape[3]};
}

void adaptive_pooling(Operation& op) {
  Ints size = op.attributes().ints("output_size");
  if (size.size() < 2) size = Ints(2, size.empty() ? 1 : size.front());
  add_resized(op, size);
}

void up_sampling(Operation& op) {
  Shape shape = op.shape(0, 4, 4);
  const std::int64_t scale = op.attributes().positive("scale");
  if (op.attributes().text("sample_type", "nearest") == "bilinear") {
    const SymInt kernel = times(2, scale) - scale % 2;
    op.expect(1, {shape[1], 1, kernel, kernel});
  } else if (op.attributes().text("multi_input_mode", "concat") == "concat") {
    for (std::size_t i = 1; i < op.input_count(); ++i) {
      shape[1] = plus(shape[1], op.shape(i, 4, 4)[1]);
    }
  }
  op.add_output({shape[0], shape[1], times(shape[2], scale), times(shape[3], scale)});
}

/// `axis` is "height" or "width".
SymInt resized(const Attributes& attributes, const std::string& axis, SymInt extent) {
  const auto scaled = [&](SymInt from) {
    // In single precision, since that decides which way MXNet rounds.
    const double scale = std::clamp(attributes.real("scale_" + axis), -1.0, 0x1p62);
    return map(from, [scale](std::int64_t number) {
      return to_extent(static_cast<float>(scale) * static_cast<float>(number));
    });
  };
  const std::string_view mode = attributes.text("mode", "size");
  const SymInt odd = extent % 2;
  if (mode == "odd_scale") return scaled(extent - odd) + odd;
  if (mode == "to_even_down") return extent - odd;
  if (mode == "to_even_up") return extent + odd;
  if (mode == "to_odd_down") return extent - (1 - odd);
  if (mode == "to_odd_up") return extent + (1 - odd);
  require(mode == "size", "its mode is unknown");
  // MXNet ignores a scale for the width alone.
  return attributes.has("scale_height") ? scaled(extent) : attributes.positive(axis, 1);
}

void bilinear_resize(Operation& op) {
  const Attributes& attributes = op.attributes();
  if (attributes.text("mode", "size") == "like") {
    add_resized(op, size_of(op, 1));
    return;
  }
  const Ints size = size_of(op, 0);
  add_resized(op, {resized(attributes, "height", size[0]), resized(attributes, "width", size[1])});
}

void crop(Operation& op) {
  add_resized(op, op.input_count() > 1 ? size_of(op, 1) : op.attributes().ints("h_w"));
}

void bilinear_sampler(Operation& op) { add_resized(op, size_of(op, 1)); }

void spatial_transformer(Operation& op) { add_resized(op, op.attributes().ints("target_shape")); }

void grid_generator(Operation& op) {
  if (op.attributes().text("transform_type") == "warp") {
    like_input(op);
    return;
  }
  const Ints size = per_axis(op, "target_shape", 2, 1);
  op.add_output({op.shape(0, 2, 2)[0], 2, size[0], size[1]});
}

}  // namespace

Family spatial_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Convolution Convolution_v1 _npx_convolution", convolution<1>},
      {"_contrib_DeformableConvolution _npx_deformable_convolution", convolution<2>},
      {"_contrib_ModulatedDeformableConvolution _npx_modulated_deformable_convolution",
       convolution<3>},
      {"Deconvolution _npx_deconvolution", deconvolution},
      {"Pooling Pooling_v1 _npx_pooling", pooling},
      {"_contrib_AdaptiveAvgPooling2D", adaptive_pooling},
      {"UpSampling", up_sampling},
      {"_contrib_BilinearResize2D", bilinear_resize},
      {"Crop", crop},
      {"BilinearSampler", bilinear_sampler},
      {"SpatialTransformer", spatial_transformer},
      {"GridGenerator", grid_generator},
  });
  return rules;
}

}  // namespace memplan::mxnet
