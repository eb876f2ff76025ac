#include <algorithm>
#include <array>
#include <optional>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

/// The special numbers in a new shape, besides -1 for the extent that is inferred.
struct ReshapeCodes {
  SymInt copy;
  SymInt copy_rest;
  SymInt merge_two;
  SymInt split_in_two;
  std::optional<SymInt> drop_one;
};

constexpr ReshapeCodes classic_codes{
    .copy = 0, .copy_rest = -2, .merge_two = -3, .split_in_two = -4};
constexpr ReshapeCodes npx_codes{
    .copy = -2, .copy_rest = -4, .merge_two = -5, .split_in_two = -6, .drop_one = -3};

/// Replaces a -1, so that the shape has `count` elements.
Shape completed(Shape shape, SymInt count) {
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    const SymInt others = element_count(shape);
    *open = others == 0 ? 0 : count / others;
  }
  require(element_count(shape) == count, "the new shape has another number of elements");
  return shape;
}

Shape decoded(const Shape& old, const Ints& pattern, const ReshapeCodes& codes) {
  Shape shape;
  std::size_t next = 0;
  const auto take = [&] {
    require(next < old.size(), "the new shape refers to more axes than the input has");
    return old[next++];
  };
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const SymInt code = pattern[i];
    if (code == codes.copy) {
      shape.push_back(take());
    } else if (code == codes.copy_rest) {
      while (next < old.size()) shape.push_back(take());
    } else if (code == codes.merge_two) {
      const SymInt first = take();
      shape.push_back(times(first, take()));
    } else if (code == codes.split_in_two) {
      require(i + 2 < pattern.size(), "a split in the new shape lacks its two extents");
      const Shape parts = completed({pattern[i + 1], pattern[i + 2]}, take());
      shape.insert(shape.end(), parts.begin(), parts.end());
      i += 2;
    } else if (code == codes.drop_one) {
      require(take() == 1, "the new shape drops an axis whose extent is not 1");
    } else {
      shape.push_back(code);
      ++next;
    }
  }
  return shape;
}

void add_reshaped(Operation& op, Shape shape) {
  op.add_output(completed(std::move(shape), element_count(op.shape(0))));
  op.set_view();
}

void reshape_by_codes(Operation& op, Ints pattern, const ReshapeCodes& codes) {
  Shape old = op.shape(0);
  const bool from_the_right = op.attributes().flag("reverse");
  if (from_the_right) {
    std::ranges::reverse(old);
    std::ranges::reverse(pattern);
  }
  Shape shape = decoded(old, pattern, codes);
  if (from_the_right) std::ranges::reverse(shape);
  add_reshaped(op, std::move(shape));
}

void reshape(Operation& op) {
  Ints pattern = op.attributes().ints("shape");
  if (pattern.empty()) {
    // In the oldest spelling it is 0 that is inferred.
    pattern = op.attributes().ints("target_shape");
    require(!pattern.empty(), "the attribute 'shape' is missing");
    std::ranges::replace(pattern, 0, -1);
    if (op.attributes().flag("keep_highest")) pattern.front() = classic_codes.copy;
  }
  reshape_by_codes(op, std::move(pattern), classic_codes);
}

void npx_reshape(Operation& op) {
  reshape_by_codes(op, op.attributes().ints("newshape"), npx_codes);
}

void numpy_reshape(Operation& op) { add_reshaped(op, op.attributes().ints("newshape")); }

/// The part of a shape between the attributes SIDE_begin and SIDE_end.
std::span<const SymInt> chosen_axes(const Operation& op, const Shape& shape,
                                    const std::string& side) {
  const auto position = [&](const std::string& name, std::int64_t fallback) {
    const std::int64_t axis = op.attributes().integer(name, fallback);
    return axis == std::ssize(shape) ? shape.size() : axis_index(axis, shape.size());
  };
  const std::size_t begin = position(side + "_begin", 0);
  const std::size_t end = position(side + "_end", std::ssize(shape));
  require(begin <= end, "a range of axes ends before it begins");
  return std::span(shape).subspan(begin, end - begin);
}

void reshape_like(Operation& op) {
  const Shape& old = op.shape(0);
  const auto replaced = chosen_axes(op, old, "lhs");
  const auto inserted = chosen_axes(op, op.shape(1), "rhs");
  Shape shape(old.data(), replaced.data());
  shape.insert(shape.end(), inserted.begin(), inserted.end());
  shape.insert(shape.end(), replaced.data() + replaced.size(), old.data() + old.size());
  add_reshaped(op, std::move(shape));
}

void flatten(Operation& op) { op.add_onnx_output({.type = "Flatten"}); }

void expand_dims(Operation& op) {
  op.add_onnx_output({.type = "Unsqueeze", .constants = {{op.attributes().integer("axis")}}});
}

void squeeze(Operation& op) {
  Operation::OnnxCall onnx{.type = "Squeeze"};
  if (op.attributes().has("axis")) onnx.constants = {op.attributes().ints("axis")};
  op.add_onnx_output(onnx);
}

}  // namespace

Family reshaping_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Reshape reshape", reshape},
      {"_npx_reshape", npx_reshape},
      {"_np_reshape _npi_reshape", numpy_reshape},
      {"reshape_like _npx_reshape_like", reshape_like},
      {"Flatten flatten _npx_batch_flatten", flatten},
      {"expand_dims _npi_expand_dims", expand_dims},
      {"squeeze _np_squeeze _npi_squeeze", squeeze},
      {"_copy identity _np_copy _npi_copy _identity_with_attr_like_rhs", identity},
      {"BlockGrad stop_gradient _npx_stop_gradient _contrib_gradientmultiplier", identity},
      {"MakeLoss make_loss IdentityAttachKLSparseReg", identity},
  });
  return rules;
}

}  // namespace memplan::mxnet
