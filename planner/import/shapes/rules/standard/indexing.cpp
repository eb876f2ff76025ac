#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

std::size_t data_axis(const Call& call) {
  return axis_index(call.int_attribute("axis", 0), call.shape(0).size());
}

Shape gather_shape(const Call& call) {
  return spliced(call.shape(0), data_axis(call), 1, call.shape(1));
}

void evaluate_gather(Call& call) {
  const std::size_t axis = data_axis(call);
  const std::size_t rank = call.shape(1).size();
  fill_output(call, [&](const Ints& index) {
    const SymInt chosen = cell_at(call, 1, part(index, axis, axis + rank));
    return cell_at(call, 0, spliced(index, axis, rank, {chosen}));
  });
}

Shape indices_shape(const Call& call) { return call.shape(1); }

/// Where in the data an element of the indices points.
Ints element_target(const Call& call, const Ints& index) {
  return spliced(index, data_axis(call), 1, {cell_at(call, 1, index)});
}

void evaluate_gather_elements(Call& call) {
  fill_output(call,
              [&](const Ints& index) { return cell_at(call, 0, element_target(call, index)); });
}

std::size_t batch_rank(const Call& call) {
  const std::int64_t rank = call.int_attribute("batch_dims", 0);
  require(rank >= 0 && rank < std::ssize(call.shape(1)), "its indices have too few axes");
  return static_cast<std::size_t>(rank);
}

/// The last axis of the indices holds tuples, each of which picks a slice of the data.
Shape gather_nd_shape(const Call& call) {
  const Shape& data = call.shape(0);
  const Shape& indices = call.shape(1);
  const std::size_t batch = batch_rank(call);
  const std::size_t picked = batch + indices.back().as_index();
  require(picked <= data.size(), "its indices address more axes than the data has");
  return joined(part(indices, 0, indices.size() - 1), part(data, picked));
}

/// Where in the data an index into `gather_nd_shape` points.
Ints tuple_target(const Call& call, const Ints& index) {
  Ints target = part(index, 0, batch_rank(call));
  const Shape& indices = call.shape(1);
  Ints in_tuple = joined(part(index, 0, indices.size() - 1), {0});
  for (; in_tuple.back() < indices.back(); ++in_tuple.back()) {
    target.push_back(cell_at(call, 1, in_tuple));
  }
  return joined(target, part(index, indices.size() - 1));
}

void evaluate_gather_nd(Call& call) {
  fill_output(call, [&](const Ints& index) { return cell_at(call, 0, tuple_target(call, index)); });
}

/// Null if an update replaces the element.
const Operation* scatter_reduction(const Call& call) {
  const std::string_view name = call.string_attribute("reduction", "none");
  if (name == "none") return nullptr;
  if (name == "add") return &add;
  if (name == "mul") return &multiply;
  if (name == "min") return &minimum;
  if (name == "max") return &maximum;
  throw CannotEvaluate();
}

template <Ints (*target_of)(const Call&, const Ints&)>
void evaluate_scatter(Call& call) {
  const Operation* reduction = scatter_reduction(call);
  Cells cells = call.cells(0);
  for_each_index(call.shape(2), [&](const Ints& index) {
    SymInt& cell = cells[offset_of(call.shape(0), target_of(call, index))];
    const SymInt update = cell_at(call, 2, index);
    cell = reduction == nullptr ? update : (*reduction)(call.dtype(0), cell, update);
  });
  call.set_cells(0, std::move(cells));
}

Shape one_hot_shape(const Call& call) {
  const Shape& indices = call.shape(0);
  const std::size_t axis = axis_index(call.int_attribute("axis", -1), indices.size() + 1);
  return spliced(indices, axis, 0, {call.scalar_int(1)});
}

}  // namespace

Family indexing_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Gather", shaped<gather_shape>, evaluate_gather},
      {"GatherElements", shaped<indices_shape>, evaluate_gather_elements},
      {"GatherND", shaped<gather_nd_shape>, evaluate_gather_nd},
      {"OneHot", shaped<one_hot_shape, 2>},
      {"Scatter", like_input, evaluate_scatter<element_target>},
      {"ScatterElements", like_input, evaluate_scatter<element_target>},
      {"ScatterND", like_input, evaluate_scatter<tuple_target>},
      {"TensorScatter", like_input},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
