#include <algorithm>
#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/joining.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

using Members = std::vector<Value>;

/// A longer sequence's members are not followed, so that one node's work stays small.
constexpr std::int64_t max_members = 1024;

/// A sequence has the type of its members, and no shape.
void set_sequence(Call& call, Dtype dtype, Members members) {
  if (std::ssize(members) > max_members) throw DependsOnData();
  Value sequence{.dtype = dtype,
                 .depends_on_data = std::ranges::any_of(members, &Value::depends_on_data)};
  sequence.members = std::make_shared<const Members>(std::move(members));
  call.set_value(0, std::move(sequence));
}

const Value& tensor_input(const Call& call, std::size_t input) {
  require(!call.input(input).members, "a sequence can hold only tensors");
  return call.input(input);
}

/// The position that an input gives, from -count to `last`. It is `last` if omitted.
std::ptrdiff_t position_at(const Call& call, std::size_t input, SymInt last) {
  const SymInt given = call.has_input(input) ? call.scalar_int(input) : last;
  const SymInt position = given < 0 ? given + std::ssize(call.members(0)) : given;
  require(position >= 0 && position <= last, "a position is outside the sequence");
  return position.specialize();
}

void sequence_empty(Call& call) {
  set_sequence(call, type_attribute(call, "dtype").value_or(Dtype::f32), {});
}

void sequence_construct(Call& call) {
  Members members;
  for (std::size_t i = 0; i < call.input_count(); ++i) members.push_back(tensor_input(call, i));
  set_sequence(call, call.input(0).dtype, std::move(members));
}

void sequence_insert(Call& call) {
  const Value& tensor = tensor_input(call, 1);
  call.set_type(0, tensor.dtype);
  Members members = call.members(0);
  members.insert(members.begin() + position_at(call, 2, std::ssize(members)), tensor);
  set_sequence(call, tensor.dtype, std::move(members));
}

void sequence_erase(Call& call) {
  call.set_type(0, call.dtype(0));
  Members members = call.members(0);
  members.erase(members.begin() + position_at(call, 1, std::ssize(members) - 1));
  set_sequence(call, call.dtype(0), std::move(members));
}

void sequence_at(Call& call) {
  call.set_type(0, call.dtype(0));
  const Members& members = call.members(0);
  require(!members.empty(), "the sequence is empty");
  const std::optional<Shape>& first = members.front().shape;
  const auto is_alike = [&](const Value& member) { return member.shape == first; };
  if (!call.input(1).cells && first && std::ranges::all_of(members, is_alike)) {
    call.set_shape(0, *first);
  } else {
    call.set_value(0, *(members.begin() + position_at(call, 1, std::ssize(members) - 1)));
  }
}

void set_known_scalar(Call& call, Dtype dtype, SymInt cell) {
  call.set_value(0, {.dtype = dtype, .shape = Shape()});
  call.set_cells(0, {cell});
}

void sequence_length(Call& call) {
  if (const auto& members = call.input(0).members) {
    set_known_scalar(call, Dtype::i64, std::ssize(*members));
  } else {
    call.set_value(0, {.dtype = Dtype::i64, .shape = Shape(), .depends_on_data = true});
  }
}

Ints piece_extents(const Call& call, SymInt total) {
  if (call.has_input(1) && !call.shape(1).empty()) return call.ints(1);
  const SymInt chunk = call.has_input(1) ? call.scalar_int(1) : 1;
  const SymInt count = divide_up(total, chunk);
  if (count > max_members) throw DependsOnData();
  return chunked(total, chunk, count.as_index());
}

void split_to_sequence(Call& call) {
  call.set_type(0, call.dtype(0));
  const Shape& shape = call.shape(0);
  const std::size_t axis = axis_index(call.int_attribute("axis", 0), shape.size());
  Members pieces = split_value(call.input(0), axis, piece_extents(call, shape[axis]));
  if (!call.has_input(1) && call.int_attribute("keepdims", 1) == 0) {
    for (Value& piece : pieces) piece.shape = spliced(shape, axis, 1, {});
  }
  set_sequence(call, call.dtype(0), std::move(pieces));
}

void concat_from_sequence(Call& call) {
  call.set_type(0, call.dtype(0));
  const std::int64_t axis = call.int_attribute("axis");
  const bool stacks = call.int_attribute("new_axis", 0) != 0;
  std::vector<Shape> shapes;
  std::vector<const Cells*> cells;
  Postponed postponed;
  for (const Value& member : call.members(0)) {
    if (member.fault) throw FaultyInput{member.fault};
    if (!member.shape) throw DependsOnData();
    const Shape& own = *member.shape;
    shapes.push_back(stacks ? spliced(own, axis_index(axis, own.size() + 1), 0, {1}) : own);
    if (member.cells) cells.push_back(member.cells.get());
    if (member.postponed) postponed = member.postponed;
  }
  const Shape shape = concatenated_shape(shapes, axis);
  call.set_shape(0, shape);
  call.postpone_cells(postponed);
  if (cells.size() == shapes.size() && element_count(shape) <= max_cells) {
    call.set_cells(0, concatenated_cells(cells, shape, axis_index(axis, shape.size())));
  }
}

void optional(Call& call) {
  Value result{.is_optional = true};
  Members members;
  if (call.has_input(0)) {
    const Value& element = members.emplace_back(call.input(0));
    require(!element.is_optional, "an optional cannot hold another");
    result.dtype = element.dtype;
    result.depends_on_data = element.depends_on_data;
  }
  result.members = std::make_shared<const Members>(std::move(members));
  call.set_value(0, std::move(result));
}

// From opset 18, these two also take a plain tensor or sequence.
void optional_get_element(Call& call) {
  const Value& input = call.input(0);
  if (input.is_optional && call.members(0).empty()) throw DependsOnData();
  call.set_value(0, input.is_optional ? call.members(0).front() : input);
}

void optional_has_element(Call& call) {
  if (!call.has_input(0) || (call.input(0).is_optional && call.members(0).empty())) {
    set_known_scalar(call, Dtype::boolean, 0);
  } else if (call.input(0).members) {
    set_known_scalar(call, Dtype::boolean, 1);
  } else {
    call.set_value(0, {.dtype = Dtype::boolean, .shape = Shape(), .depends_on_data = true});
  }
}

}  // namespace

Family sequences_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"ConcatFromSequence", concat_from_sequence},
      {"Optional", optional},
      {"OptionalGetElement", optional_get_element},
      {"OptionalHasElement", optional_has_element},
      {"SequenceAt", sequence_at},
      {"SequenceConstruct", sequence_construct},
      {"SequenceEmpty", sequence_empty},
      {"SequenceErase", sequence_erase},
      {"SequenceInsert", sequence_insert},
      {"SequenceLength", sequence_length},
      {"SplitToSequence", split_to_sequence},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
