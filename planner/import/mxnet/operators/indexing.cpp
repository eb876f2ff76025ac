#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

constexpr std::int64_t max_parts = 100'000;

/// Gathers the inputs of ONNX's `Slice`.
class Ranges {
 public:
  using Bound = std::optional<SymInt>;

  void add(SymInt axis, Bound begin, Bound end, SymInt step = 1) {
    using Limits = std::numeric_limits<std::int64_t>;
    axes_.push_back(axis);
    begins_.push_back(begin.value_or(step > 0 ? 0 : Limits::max()));
    ends_.push_back(end.value_or(step > 0 ? Limits::max() : Limits::min()));
    steps_.push_back(step);
  }

  void add_output_to(Operation& op) const {
    op.add_onnx_output({.type = "Slice", .constants = {begins_, ends_, axes_, steps_}});
  }

 private:
  Ints axes_;
  Ints begins_;
  Ints ends_;
  Ints steps_;
};

void slice(Operation& op) {
  const auto begins = op.attributes().optional_ints("begin");
  const auto ends = op.attributes().optional_ints("end");
  auto steps = op.attributes().optional_ints("step");
  require(!begins.empty() && begins.size() == ends.size(),
          "'begin' and 'end' are missing or differ in length");
  steps.resize(begins.size());
  Ranges ranges;
  for (std::size_t i = 0; i < begins.size(); ++i) {
    ranges.add(i, begins[i], ends[i], steps[i].value_or(1));
  }
  ranges.add_output_to(op);
}

void slice_axis(Operation& op) {
  const Attributes& attributes = op.attributes();
  Ranges ranges;
  ranges.add(attributes.integer("axis"), attributes.integer("begin", 0),
             attributes.integer("end", std::numeric_limits<std::int64_t>::max()));
  ranges.add_output_to(op);
}

void slice_like(Operation& op) {
  const Shape& data = op.shape(0);
  const Shape& like = op.shape(1);
  Ints axes = op.attributes().ints("axes");
  if (axes.empty()) {
    for (std::int64_t axis = 0; axis < std::ssize(data); ++axis) axes.push_back(axis);
  }
  Ranges ranges;
  for (const SymInt axis : axes) {
    // A negative axis counts from the end of the first input in both.
    const std::size_t index = axis_index(axis, data.size());
    require(index < like.size() && like[index] <= data[index],
            "the second input does not fit in the first");
    ranges.add(axis, 0, like[index]);
  }
  ranges.add_output_to(op);
}

std::size_t split_axis(const Operation& op) {
  return axis_index(op.attributes().integer("axis", 1), op.shape(0).size());
}

void add_parts(Operation& op, const Ints& extents) {
  const std::size_t axis = split_axis(op);
  const bool squeezes = op.attributes().flag("squeeze_axis");
  for (const SymInt extent : extents) {
    Shape shape = op.shape(0);
    shape[axis] = extent;
    if (squeezes) {
      require(extent == 1, "'squeeze_axis' needs parts of extent 1");
      shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    }
    op.add_output(shape);
  }
  op.set_view(extents.size() == 1);
}

void split_evenly(Operation& op, SymInt parts) {
  const SymInt extent = op.shape(0)[split_axis(op)];
  require(parts <= max_parts, "it has more than the limit of 100000 outputs");
  require(extent % parts == 0, "the axis does not split evenly");
  add_parts(op, Ints(parts.as_index(), extent / parts));
}

void slice_channel(Operation& op) { split_evenly(op, op.attributes().positive("num_outputs")); }

/// "indices" holds where each part begins.
void split(Operation& op) {
  if (const std::int64_t sections = op.attributes().integer("sections", 0); sections > 0) {
    split_evenly(op, sections);
    return;
  }
  Ints bounds = op.attributes().ints("indices");
  bounds.push_back(op.shape(0)[split_axis(op)]);
  require(bounds.size() > 1 && bounds.front() >= 0 && std::ranges::is_sorted(bounds),
          "the attribute 'indices' does not rise within the axis");
  Ints extents;
  for (std::size_t i = 1; i < bounds.size(); ++i) extents.push_back(bounds[i] - bounds[i - 1]);
  add_parts(op, extents);
}

void take(Operation& op) {
  op.add_onnx_output({.type = "Gather",
                      .attributes = {{"axis", {op.attributes().integer("axis", 0)}}},
                      .input_count = 2});
}

void batch_take(Operation& op) { op.add_output(op.shape(1)); }

void pick(Operation& op) {
  Shape shape = op.shape(0);
  const std::size_t axis = axis_index(op.attributes().integer("axis", -1), shape.size());
  Shape picked = shape;
  picked.erase(picked.begin() + static_cast<std::ptrdiff_t>(axis));
  op.suggest(1, picked);
  shape[axis] = 1;
  op.add_output(op.attributes().flag("keepdims") ? shape : picked);
}

/// Unlike ONNX's, the coordinates lie along the first axis of the indices.
void gather_nd(Operation& op) {
  const Shape& data = op.shape(0);
  const Shape& indices = op.shape(1, 1, shapes::max_rank);
  require(indices.front() <= std::ssize(data),
          "the indices have more coordinates than the data has axes");
  Shape shape(indices.begin() + 1, indices.end());
  shape.insert(shape.end(), data.begin() + indices.front().specialize(), data.end());
  op.add_output(shape);
}

void scatter_nd(Operation& op) { op.add_output(op.attributes().ints("shape")); }

void one_hot(Operation& op) {
  Shape shape = op.shape(0);
  shape.push_back(op.attributes().integer("depth"));
  op.add_output(shape, op.attributes().dtype("dtype", Dtype::f32));
}

void selection(Operation& /*op*/) { throw shapes::DependsOnData(); }

}  // namespace

Family indexing_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"slice crop _npi_slice _npx_slice", slice},
      {"slice_axis", slice_axis},
      {"slice_like _npx_slice_like", slice_like},
      {"SliceChannel split _npx_slice_channel", slice_channel},
      {"_split_v2 _npi_split", split},
      {"take _npi_take", take},
      {"batch_take", batch_take},
      {"pick choose_element_0index _npx_pick", pick},
      {"gather_nd _npi_gather_nd _npx_gather_nd", gather_nd},
      {"scatter_nd", scatter_nd},
      {"one_hot _npx_one_hot", one_hot},
      {"_slice_assign _slice_assign_scalar _contrib_index_copy", like_input},
      {"_contrib_boolean_mask _npi_boolean_mask _npx_nonzero _npi_nonzero _npi_unique", selection},
  });
  return rules;
}

}  // namespace memplan::mxnet
