#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

/// A constant too large to evaluate counts as data, since the model runs as well with the result
/// outside the arena.
bool holds_data(const Call& call, std::size_t input) {
  return call.input(input).needed_cells() == nullptr && element_count(call.shape(input)) > 0;
}

Ints nonzero_offsets(const Call& call, std::size_t input) {
  const std::vector<double> elements = call.reals(input);
  Ints offsets;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (elements[i] != 0) offsets.emplace_back(i);
  }
  return offsets;
}

/// ONNX Runtime takes a scalar as a vector.
Shape nonzero_shape(const Call& call) {
  const std::int64_t rank = std::max<std::int64_t>(std::ssize(call.shape(0)), 1);
  if (holds_data(call, 0)) return {rank, call.selected_count(element_count(call.shape(0)))};
  return {rank, std::ssize(nonzero_offsets(call, 0))};
}

void evaluate_nonzero(Call& call) {
  const Shape from = call.shape(0).empty() ? Shape{1} : call.shape(0);
  const Ints offsets = nonzero_offsets(call, 0);
  fill_output(call, [&](const Ints& index) {
    const auto axis = index[0].as_index();
    const SymInt offset = offsets[index[1].as_index()];
    return offset / element_count(part(from, axis + 1)) % from[axis];
  });
}

/// The first input as `Compress` and `Unique` see it: flattened, unless they are given an axis.
struct Slices {
  Shape shape;
  std::size_t axis = 0;

  explicit Slices(const Call& call) : shape(call.shape(0)) {
    if (call.find_attribute("axis") == nullptr) shape = {element_count(shape)};
    axis = axis_index(call.int_attribute("axis", 0), shape.size());
  }
  [[nodiscard]] SymInt count() const { return shape[axis]; }
  [[nodiscard]] Shape keeping(SymInt kept) const { return spliced(shape, axis, 1, {kept}); }
};

Shape compress_shape(const Call& call) {
  const Slices slices(call);
  if (holds_data(call, 1)) {
    const SymInt most = std::min(slices.count(), element_count(call.shape(1)));
    return slices.keeping(call.selected_count(most));
  }
  Ints kept = nonzero_offsets(call, 1);
  std::erase_if(kept, [&](SymInt offset) { return offset >= slices.count(); });
  return slices.keeping(std::ssize(kept));
}

void evaluate_compress(Call& call) {
  const Slices slices(call);
  const Ints kept = nonzero_offsets(call, 1);
  fill_output(call, [&](Ints& index) {
    index[slices.axis] = kept[index[slices.axis].as_index()];
    return call.cells(0)[offset_of(slices.shape, index)];
  });
}

SymInt count_distinct(const Call& call, const Slices& slices) {
  if (holds_data(call, 0)) return call.selected_count(slices.count());
  const std::vector<double> elements = call.reals(0);
  if (slices.count() == 0) return 0;
  // Runtimes disagree on whether NaNs, or slices with no elements, are all the same.
  const auto is_nan = [](double element) { return std::isnan(element); };
  if (elements.empty() || std::ranges::any_of(elements, is_nan)) {
    return call.selected_count(slices.count());
  }
  std::vector<Cells> each(slices.count().as_index());
  for_each_index(slices.shape, [&](const Ints& index) {
    const std::size_t offset = offset_of(slices.shape, index);
    const SymInt cell = elements[offset] == 0 ? 0 : call.cells(0)[offset];  // -0.0 is 0.0.
    each[index[slices.axis].as_index()].push_back(cell);
  });
  return std::ssize(std::set<Cells>(each.begin(), each.end()));
}

void unique(Call& call) {
  for (std::size_t i = 0; i < 4; ++i) call.set_type(i, i == 0 ? call.dtype(0) : Dtype::i64);
  const Slices slices(call);
  call.set_shape(2, {slices.count()});
  const SymInt distinct = count_distinct(call, slices);
  call.set_shape(0, slices.keeping(distinct));
  call.set_shape(1, {distinct});
  call.set_shape(3, {distinct});
}

void top_k(Call& call) {
  call.set_type(0, call.dtype(0));
  call.set_type(1, Dtype::i64);
  Shape shape = call.shape(0);
  SymInt& extent = shape[axis_index(call.int_attribute("axis", -1), shape.size())];
  if (call.has_input(1) && call.input(1).depends_on_data && holds_data(call, 1)) {
    extent = call.selected_count(extent);
  } else {
    const SymInt k = call.has_input(1) ? call.scalar_int(1) : call.int_attribute("k");
    require(k <= extent, "it asks for more elements than the axis has");
    extent = k;
  }
  call.set_shape(0, shape);
  call.set_shape(1, shape);
}

/// A row for each box that is kept, in each class of each batch.
Shape suppression_shape(const Call& call) {
  Shape scores = call.shape(1, 3, 3);
  if (!call.has_input(2)) {
    scores[2] = 0;
  } else if (const Cells* limit = call.input(2).cells.get(); limit != nullptr && !limit->empty()) {
    scores[2] = std::clamp<SymInt>(limit->front(), 0, scores[2]);
  }
  return {call.selected_count(element_count(scores)), 3};
}

}  // namespace

Family selection_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Compress", shaped<compress_shape>, evaluate_compress},
      {"NonMaxSuppression", typed<Dtype::i64, suppression_shape>},
      {"NonZero", typed<Dtype::i64, nonzero_shape>, evaluate_nonzero},
      {"TopK", top_k},
      {"Unique", unique},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
