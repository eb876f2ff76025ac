#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "import/shapes/access_pattern.hpp"
#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

AxisSlice run_along(SymInt extent, SymInt start, SymInt end, SymInt step) {
  require(step != 0, "a step is 0");
  if (extent == 0) return {};
  step = std::clamp(step, -extent, extent);
  const auto position = [&](SymInt given, SymInt least, SymInt most) {
    return std::clamp(given < 0 ? given + extent : given, least, most);
  };
  // ONNX Runtime reads these as "to the end" even going backwards, where ONNX would take nothing.
  const bool is_open = end == std::numeric_limits<std::int64_t>::max() ||
                       end == std::numeric_limits<std::int32_t>::max();
  const SymInt first = position(start, 0, step > 0 ? extent : extent - 1);
  const SymInt span = step > 0 ? position(end, 0, extent) - first
                               : first - (is_open ? -1 : position(end, -1, extent - 1));
  return {first, step, divide_up(std::max<SymInt>(span, 0), abs(step))};
}

std::vector<AxisSlice> slice_runs(const Call& call) {
  const Shape& shape = call.shape(0);
  const Ints starts = list_argument(call, "starts", 1);
  const Ints ends = list_argument(call, "ends", 2);
  Ints axes = list_argument(call, "axes", 3);
  Ints steps = list_argument(call, "steps", 4);
  if (axes.empty()) {
    axes.resize(starts.size());
    std::iota(axes.begin(), axes.end(), 0);
  }
  if (steps.empty()) steps.assign(starts.size(), 1);
  require(
      ends.size() == starts.size() && axes.size() == starts.size() && steps.size() == starts.size(),
      "its starts, ends, axes and steps differ in length");

  std::vector<AxisSlice> runs;
  runs.reserve(shape.size());
  for (const SymInt extent : shape) runs.push_back({.count = extent});
  const std::vector<std::size_t> sliced = axis_indices(axes, shape.size());
  for (std::size_t i = 0; i < sliced.size(); ++i) {
    runs[sliced[i]] = run_along(shape[sliced[i]], starts[i], ends[i], steps[i]);
  }
  return runs;
}

Shape slice_shape(const Call& call) {
  const std::vector<AxisSlice> runs = slice_runs(call);
  Shape shape(runs.size());
  std::ranges::transform(runs, shape.begin(), &AxisSlice::count);
  return shape;
}

void evaluate_slice(Call& call) {
  const std::vector<AxisSlice> runs = slice_runs(call);
  fill_output(call, [&](Ints& index) {
    for (std::size_t axis = 0; axis < runs.size(); ++axis) {
      index[axis] = runs[axis].first + index[axis] * runs[axis].step;
    }
    return cell_at(call, 0, index);
  });
}

/// Negative padding crops.
struct Padding {
  SymInt before = 0;
  SymInt after = 0;
};

std::vector<Padding> paddings(const Call& call) {
  const std::size_t rank = call.shape(0).size();
  const bool has_first_name = call.find_attribute("paddings") != nullptr;
  const Ints pads = list_argument(call, has_first_name ? "paddings" : "pads", 1);
  const std::vector<std::size_t> axes =
      call.has_input(3) ? axis_indices(call.ints(3), rank) : axis_indices_or_all({}, rank);
  require(pads.size() == 2 * axes.size(), "it needs two pads for each axis");
  std::vector<Padding> result(rank);
  for (std::size_t i = 0; i < axes.size(); ++i) result[axes[i]] = {pads[i], pads[axes.size() + i]};
  return result;
}

Shape pad_shape(const Call& call) {
  Shape shape = call.shape(0);
  std::ranges::transform(shape, paddings(call), shape.begin(), [](SymInt extent, Padding padding) {
    return plus(plus(extent, padding.before), padding.after);
  });
  return shape;
}

void evaluate_pad(Call& call) {
  if (call.string_attribute("mode", "constant") != "constant") return;
  const Shape& from = call.shape(0);
  const std::vector<Padding> pads = paddings(call);
  const SymInt filler = call.has_input(2) && !call.cells(2).empty()
                            ? call.cells(2).front()
                            : cell_from_real(call.real_attribute("value", 0), call.dtype(0));
  fill_output(call, [&](Ints& index) {
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
      index[axis] = index[axis] - pads[axis].before;
      if (index[axis] < 0 || index[axis] >= from[axis]) return filler;
    }
    return cell_at(call, 0, index);
  });
}

Shape center_crop_pad_shape(const Call& call) {
  Shape shape = call.shape(0);
  const Ints extents = call.ints(1);
  const auto axes = axis_indices_or_all(call.ints_attribute("axes", Ints()), shape.size());
  require(extents.size() == axes.size(), "it needs one extent for each axis");
  for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = extents[i];
  return shape;
}

}  // namespace

Family slicing_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"CenterCropPad", shaped<center_crop_pad_shape>},
      {"Pad", shaped<pad_shape>, evaluate_pad},
      {"Slice", shaped<slice_shape>, evaluate_slice},
  });
  return rules;
}

}  // namespace memplan::shapes::standard

namespace memplan::shapes {

AccessPattern slice_pattern(const Shape& whole, std::span<const AxisSlice> axes) {
  AccessPattern pattern{AccessPattern::Kind::slice};
  bool is_past_first_run = false;
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    const auto& [first, step, count] = axes[axis];
    const bool is_single = are_always_equal(count, 1);
    if ((!is_single && !are_always_equal(step, 1)) ||
        (is_past_first_run && !are_always_equal(count, whole[axis]))) {
      return {AccessPattern::Kind::slice, false};
    }
    is_past_first_run = is_past_first_run || !is_single;
    pattern.first_element = (pattern.first_element * whole[axis]) + first;
  }
  return pattern;
}

AccessPattern slice_pattern(const Call& call) {
  return slice_pattern(call.shape(0), standard::slice_runs(call));
}

}  // namespace memplan::shapes
