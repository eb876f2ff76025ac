#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/indices.hpp"
#include "import/shapes/rules/standard/numbers.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

bool keeps_axes(const Call& call) { return call.int_attribute("keepdims", 1) != 0; }

bool reduces_everything(const Call& call, const Ints& axes) {
  return axes.empty() && call.int_attribute("noop_with_empty_axes", 0) == 0;
}

/// The input's shape, with `mark` as the extent of each axis that is reduced.
Shape marked_shape(const Call& call, const Ints& axes, SymInt mark) {
  Shape shape = call.shape(0);
  if (reduces_everything(call, axes)) shape.assign(shape.size(), mark);
  for (const SymInt axis : axes) shape[axis_index(axis, shape.size())] = mark;
  return shape;
}

Shape reduced_shape(const Call& call, const Ints& axes) {
  if (keeps_axes(call)) return marked_shape(call, axes, 1);
  if (reduces_everything(call, axes)) return {};
  constexpr std::int64_t removed = -1;
  Shape shape = marked_shape(call, axes, removed);
  std::erase(shape, removed);
  return shape;
}

Shape reduce_shape(const Call& call) { return reduced_shape(call, list_argument(call, "axes", 1)); }

Shape arg_shape(const Call& call) { return reduced_shape(call, {call.int_attribute("axis", 0)}); }

/// Turns the elements that are reduced together into one.
using Reducer = SymInt (*)(const Call& call, const Cells& group);

void evaluate_groups(Call& call, const Ints& axes, Reducer reduce_group) {
  const Shape kept = marked_shape(call, axes, 1);
  std::vector<Cells> groups(element_count(kept).as_index());
  for_each_index(call.shape(0), [&](Ints& index) {
    const SymInt cell = cell_at(call, 0, index);
    for (std::size_t axis = 0; axis < kept.size(); ++axis) index[axis] %= kept[axis];
    groups[offset_of(kept, index)].push_back(cell);
  });
  Cells cells;
  for (const Cells& group : groups) cells.push_back(reduce_group(call, group));
  call.set_cells(0, std::move(cells));
}

template <Reducer reduce_group>
void evaluate_reduce(Call& call) {
  evaluate_groups(call, list_argument(call, "axes", 1), reduce_group);
}

/// What an operation gives for no elements.
SymInt identity_of(const Operation& operation, Dtype dtype) {
  if (&operation != &add && &operation != &multiply) throw CannotEvaluate();
  return cell_from_real(&operation == &add ? 0 : 1, dtype);
}

template <const Operation& operation>
SymInt folded(const Call& call, const Cells& group) {
  const Dtype dtype = call.dtype(0);
  if (group.empty()) return identity_of(operation, dtype);
  SymInt result = group.front();
  for (const SymInt cell : std::span(group).subspan(1)) {
    result = operation(dtype, result, cell);
  }
  return result;
}

SymInt mean_of(const Call& call, const Cells& group) {
  const Dtype dtype = call.dtype(0);
  return divide(dtype, folded<add>(call, group), convert(std::ssize(group), Dtype::i64, dtype));
}

template <const Operation& beats>
SymInt best_position(const Call& call, const Cells& group) {
  if (group.empty()) throw CannotEvaluate();
  const Dtype dtype = call.dtype(0);
  const bool takes_last = call.int_attribute("select_last_index", 0) != 0;
  std::size_t best = 0;
  for (std::size_t i = 1; i < group.size(); ++i) {
    const bool wins_tie = takes_last && equal(dtype, group[i], group[best]) != 0;
    if (wins_tie || beats(dtype, group[i], group[best]) != 0) best = i;
  }
  return best;
}

template <const Operation& beats>
void evaluate_arg(Call& call) {
  evaluate_groups(call, {call.int_attribute("axis", 0)}, best_position<beats>);
}

template <const Operation& operation>
void evaluate_cumulative(Call& call) {
  const Dtype dtype = call.dtype(0);
  const Shape& shape = call.shape(0);
  const std::size_t axis = axis_index(call.scalar_int(1), shape.size());
  const bool is_exclusive = call.int_attribute("exclusive", 0) != 0;
  const bool is_reversed = call.int_attribute("reverse", 0) != 0;
  Cells running(call.cells(0).size(), identity_of(operation, dtype));
  Cells cells(running.size());
  for_each_index(shape, [&](Ints& index) {
    if (is_reversed) index[axis] = shape[axis] - 1 - index[axis];
    const std::size_t offset = offset_of(shape, index);
    index[axis] = 0;
    SymInt& total = running[offset_of(shape, index)];
    const SymInt before = total;
    total = operation(dtype, total, call.cells(0)[offset]);
    cells[offset] = is_exclusive ? before : total;
  });
  call.set_cells(0, std::move(cells));
}

/// One loss for each label, or their mean or sum.
Shape loss_shape(const Call& call) {
  return call.string_attribute("reduction", "mean") == "none" ? call.shape(1) : Shape();
}

void cross_entropy(Call& call) {
  call.set_like(1, 0);
  shaped<loss_shape>(call);
}

constexpr auto reduce = shaped<reduce_shape>;

}  // namespace

Family reduction_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"ArgMax", typed<Dtype::i64, arg_shape>, evaluate_arg<greater>},
      {"ArgMin", typed<Dtype::i64, arg_shape>, evaluate_arg<less>},
      {"CumProd", like_input, evaluate_cumulative<multiply>},
      {"CumSum", like_input, evaluate_cumulative<add>},
      {"LogCumSumExp", like_input},
      {"NegativeLogLikelihoodLoss", shaped<loss_shape>},
      {"ReduceL1", reduce},
      {"ReduceL2", reduce},
      {"ReduceLogSum", reduce},
      {"ReduceLogSumExp", reduce},
      {"ReduceMax", reduce, evaluate_reduce<folded<maximum>>},
      {"ReduceMean", reduce, evaluate_reduce<mean_of>},
      {"ReduceMin", reduce, evaluate_reduce<folded<minimum>>},
      {"ReduceProd", reduce, evaluate_reduce<folded<multiply>>},
      {"ReduceSum", reduce, evaluate_reduce<folded<add>>},
      {"ReduceSumSquare", reduce},
      {"SoftmaxCrossEntropyLoss", cross_entropy},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
