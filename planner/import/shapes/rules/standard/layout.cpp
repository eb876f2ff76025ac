#include <algorithm>
#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

std::vector<std::size_t> permutation(const Call& call) {
  const std::size_t rank = call.shape(0).size();
  const Ints given = call.ints_attribute("perm", Ints());
  std::vector<std::size_t> axes = axis_indices_or_all(given, rank);
  require(axes.size() == rank, "'perm' does not list every axis");
  if (given.empty()) std::ranges::reverse(axes);
  return axes;
}

Shape transpose_shape(const Call& call) {
  const Shape& from = call.shape(0);
  Shape shape;
  shape.reserve(from.size());
  for (const std::size_t axis : permutation(call)) shape.push_back(from[axis]);
  return shape;
}

void evaluate_transpose(Call& call) {
  const std::vector<std::size_t> axes = permutation(call);
  Ints source(axes.size());
  fill_output(call, [&](const Ints& index) {
    for (std::size_t i = 0; i < axes.size(); ++i) source[axes[i]] = index[i];
    return cell_at(call, 0, source);
  });
}

Shape expand_shape(const Call& call) { return broadcast(call.shape(0), call.ints(1)); }

void evaluate_expand(Call& call) {
  fill_output(call, [&](const Ints& index) { return broadcast_cell_at(call, 0, index); });
}

Shape tile_shape(const Call& call) {
  Shape shape = call.shape(0);
  Ints repeats = call.ints(1);
  if (call.has_input(2)) {  // Opset 1 repeats along one axis.
    repeats.assign(shape.size(), 1);
    repeats[axis_index(call.scalar_int(2), shape.size())] = call.scalar_int(1);
  }
  require(repeats.size() == shape.size(), "it needs one repeat count for each axis");
  std::ranges::transform(shape, repeats, shape.begin(), times);
  return shape;
}

void evaluate_tile(Call& call) {
  const Shape& from = call.shape(0);
  fill_output(call, [&](Ints& index) {
    std::ranges::transform(index, from, index.begin(), std::modulus());
    return cell_at(call, 0, index);
  });
}

void evaluate_trilu(Call& call) {
  const std::size_t rank = shape_from_rank(call, 0, 2).size();
  const SymInt limit = call.has_input(1) ? call.scalar_int(1) : 0;
  const bool keeps_upper = call.int_attribute("upper", 1) != 0;
  fill_output(call, [&](const Ints& index) {
    const SymInt diagonal = index[rank - 1] - index[rank - 2];
    const bool is_kept = keeps_upper ? diagonal >= limit : diagonal <= limit;
    return is_kept ? cell_at(call, 0, index) : 0;
  });
}

Shape depth_to_space_shape(const Call& call) {
  const Shape& x = call.shape(0, 4, 4);
  const std::int64_t block = call.int_attribute("blocksize");
  return {x[0], divide_exactly(x[1], times(block, block)), times(x[2], block), times(x[3], block)};
}

Shape space_to_depth_shape(const Call& call) {
  const Shape& x = call.shape(0, 4, 4);
  const std::int64_t block = call.int_attribute("blocksize");
  return {x[0], times(x[1], times(block, block)), divide_exactly(x[2], block),
          divide_exactly(x[3], block)};
}

}  // namespace

Family layout_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"DepthToSpace", shaped<depth_to_space_shape>},
      {"Expand", shaped<expand_shape>, evaluate_expand},
      {"ReverseSequence", like_input},
      {"SpaceToDepth", shaped<space_to_depth_shape>},
      {"Tile", shaped<tile_shape>, evaluate_tile},
      {"Transpose", shaped<transpose_shape>, evaluate_transpose},
      {"Trilu", like_input, evaluate_trilu},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
