#include <algorithm>
#include <array>
#include <cmath>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

double as_f32(double real) { return round_to(Dtype::f32, real); }

double as_real(SymInt extent) { return static_cast<double>(extent.specialize()); }

/// Runtimes multiply in 32 bits, which can round up to a whole number, or in 64.
std::int64_t scaled_extent(std::int64_t extent, double scale) {
  const auto real = static_cast<double>(extent);
  return to_extent(std::max(real * scale, as_f32(as_f32(real) * scale)));
}

std::vector<std::size_t> resized_axes(const Call& call, std::size_t count) {
  std::vector<std::size_t> axes =
      axis_indices_or_all(call.ints_attribute("axes", Ints()), call.shape(0).size());
  require(axes.size() == count, "it needs one scale or size for each axis");
  return axes;
}

Shape shape_by_scales(const Call& call, const std::vector<double>& scales) {
  Shape shape = call.shape(0);
  const std::vector<std::size_t> axes = resized_axes(call, scales.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const double scale = scales[i];
    const auto scaled = [scale](std::int64_t from) { return scaled_extent(from, scale); };
    shape[axes[i]] = map(shape[axes[i]], scaled);
  }
  return shape;
}

Shape shape_by_sizes(const Call& call, const Ints& sizes) {
  const std::string_view policy = call.string_attribute("keep_aspect_ratio_policy", "stretch");
  const bool stretches = policy == "stretch";
  if (stretches && !call.input(0).shape && call.find_attribute("axes") == nullptr) return sizes;
  Shape shape = call.shape(0);
  const std::vector<std::size_t> axes = resized_axes(call, sizes.size());
  if (stretches) {
    for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = sizes[i];
    return shape;
  }
  std::vector<double> ratios(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    require(shape[axes[i]] > 0, "an empty axis has no aspect ratio to keep");
    ratios[i] = as_real(sizes[i]) / as_real(shape[axes[i]]);
  }
  const double scale = policy == "not_larger" ? std::ranges::min(ratios) : std::ranges::max(ratios);
  for (const std::size_t axis : axes) {
    const double exact = as_real(shape[axis]) * scale;
    const double in_32_bits = as_f32(as_real(shape[axis]) * as_f32(scale));
    shape[axis] = to_extent(std::round(std::max(exact, in_32_bits)));
  }
  return shape;
}

Shape resize_shape(const Call& call) {
  // Opset 10 has no `roi`, and later ones may give an empty tensor for the input that is not used.
  if (call.input_count() == 2) return shape_by_scales(call, call.reals(1));
  if (call.has_input(3) && element_count(call.shape(3)) > 0) {
    return shape_by_sizes(call, call.ints(3));
  }
  return shape_by_scales(call, call.reals(2));
}

Shape upsample_shape(const Call& call) {
  if (call.has_input(1)) return shape_by_scales(call, call.reals(1));
  if (const Attribute* scales = call.find_attribute("scales")) {
    return shape_by_scales(call, scales->reals);
  }
  return shape_by_scales(
      call, {1, 1, call.real_attribute("height_scale"), call.real_attribute("width_scale")});
}

Shape grid_sample_shape(const Call& call) {
  const Shape& x = shape_from_rank(call, 0, 3);
  return joined(part(x, 0, 2), part(call.shape(1, x.size(), x.size()), 1, x.size() - 1));
}

Shape affine_grid_shape(const Call& call) {
  const Ints size = call.ints(1);
  require(size.size() == 4 || size.size() == 5, "its size must have 4 or 5 extents");
  return joined(spliced(size, 1, 1, {}), {std::ssize(size) - 2});
}

/// One pooled image for each region.
Shape regions_shape(const Call& call, const Ints& pooled) {
  return joined({call.shape(1, 2, 2)[0], call.shape(0, 4, 4)[1]}, pooled);
}

Shape roi_align_shape(const Call& call) {
  return regions_shape(
      call, {call.int_attribute("output_height", 1), call.int_attribute("output_width", 1)});
}

Shape roi_pool_shape(const Call& call) {
  return regions_shape(call, call.ints_attribute("pooled_shape"));
}

}  // namespace

Family image_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"AffineGrid", shaped<affine_grid_shape>},
      {"GridSample", shaped<grid_sample_shape>},
      {"ImageDecoder", dynamic<Dtype::u8>},
      {"MaxRoiPool", shaped<roi_pool_shape>},
      {"Resize", shaped<resize_shape>},
      {"RoiAlign", shaped<roi_align_shape>},
      {"Upsample", shaped<upsample_shape>},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
