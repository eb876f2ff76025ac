#include "import/shapes/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace memplan::shapes {
namespace {

[[noreturn]] void fail_attribute(std::string_view name) {
  throw Error(fmt::format("the attribute '{}' is missing or of the wrong type", name));
}

std::int64_t truncated(std::int64_t cell) {
  const double real = to_real(cell);
  require(!std::isnan(real), "an input holds NaN where a whole number is needed");
  if (real >= 0x1p63) return std::numeric_limits<std::int64_t>::max();
  return static_cast<std::int64_t>(std::max(real, -0x1p63));
}

}  // namespace

Call::Call(std::string_view type, std::int64_t opset, std::span<const Value* const> inputs,
           std::span<const Attribute> attributes, std::size_t output_count)
    : type_(type),
      opset_(opset),
      inputs_(inputs),
      attributes_(attributes),
      outputs_(output_count),
      is_set_(output_count),
      depends_on_data_(std::ranges::any_of(
          inputs, [](const Value* input) { return input != nullptr && input->depends_on_data; })) {}

bool Call::has_input(std::size_t input) const {
  return input < inputs_.size() && inputs_[input] != nullptr;
}

const Value& Call::input(std::size_t input) const {
  if (!has_input(input)) throw Error(fmt::format("input {} is missing", input));
  return *inputs_[input];
}

const Value& Call::sound_input(std::size_t input) const {
  const Value& value = this->input(input);
  if (value.fault) throw FaultyInput{value.fault};
  return value;
}

Dtype Call::dtype(std::size_t input) const {
  const Dtype dtype = sound_input(input).dtype;
  if (dtype == Dtype::undefined) throw DependsOnData();
  return dtype;
}

const Shape& Call::shape(std::size_t input) const {
  const Value& value = sound_input(input);
  if (!value.shape) throw DependsOnData();
  return *value.shape;
}

const Shape& Call::shape(std::size_t input, std::size_t least, std::size_t most) const {
  const Shape& found = shape(input);
  if (found.size() >= least && found.size() <= most) return found;
  const bool is_too_low = found.size() < least;
  const std::string_view side = is_too_low ? "at least " : "at most ";
  throw Error(fmt::format("input {} has rank {}, not {}{}", input, found.size(),
                          least == most ? "" : side, is_too_low ? least : most));
}

const std::vector<Value>& Call::members(std::size_t input) const {
  const Value& value = sound_input(input);
  if (!value.members) throw DependsOnData();
  return *value.members;
}

const Cells& Call::cells(std::size_t input) const {
  static const Cells none;
  const Value& value = sound_input(input);
  if (const Cells* known = value.needed_cells()) return *known;
  if (value.shape && element_count(*value.shape) == 0) return none;
  if (value.depends_on_data || !value.shape) throw DependsOnData();
  throw UnknownElements(fmt::format(
      "the elements of input {} decide the shape, but could not be worked out: they pass the "
      "limit of {}, lie in an absent data file, or come from an operator that memplan does not "
      "evaluate",
      input, max_cells));
}

Ints Call::ints(std::size_t input) const {
  Ints values = cells(input);
  if (is_real(dtype(input))) {
    for (SymInt& value : values) value = map(value, truncated);
  }
  return values;
}

std::vector<double> Call::reals(std::size_t input) const {
  const Cells& known = cells(input);
  const bool holds_reals = is_real(dtype(input));
  std::vector<double> values;
  values.reserve(known.size());
  for (const SymInt each : known) {
    const std::int64_t cell = each.specialize();
    values.push_back(holds_reals ? to_real(cell) : static_cast<double>(cell));
  }
  return values;
}

SymInt Call::scalar_int(std::size_t input) const {
  require(cells(input).size() == 1, "an input must be a single number");
  return ints(input).front();
}

double Call::scalar_real(std::size_t input) const {
  require(cells(input).size() == 1, "an input must be a single number");
  return reals(input).front();
}

SymInt Call::selected_count(SymInt most) const {
  if (!selected_share_) throw DependsOnData();
  return most * *selected_share_;
}

const Attribute* Call::find_attribute(std::string_view name) const {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  return found == attributes_.end() ? nullptr : &*found;
}

std::int64_t Call::int_attribute(std::string_view name,
                                 std::optional<std::int64_t> fallback) const {
  const Attribute* attribute = find_attribute(name);
  if (attribute == nullptr && fallback) return *fallback;
  if (attribute == nullptr || attribute->ints.size() != 1) fail_attribute(name);
  return attribute->ints.front().specialize();
}

Ints Call::ints_attribute(std::string_view name, std::optional<Ints> fallback) const {
  if (const Attribute* attribute = find_attribute(name)) return attribute->ints;
  if (!fallback) fail_attribute(name);
  return *std::move(fallback);
}

double Call::real_attribute(std::string_view name, std::optional<double> fallback) const {
  const Attribute* attribute = find_attribute(name);
  if (attribute == nullptr && fallback) return *fallback;
  if (attribute == nullptr || attribute->reals.size() != 1) fail_attribute(name);
  return attribute->reals.front();
}

std::string_view Call::string_attribute(std::string_view name, std::string_view fallback) const {
  const Attribute* attribute = find_attribute(name);
  if (attribute == nullptr) return fallback;
  if (attribute->strings.size() != 1) fail_attribute(name);
  return attribute->strings.front();
}

void Call::set(std::size_t output, Dtype dtype, Shape shape) {
  set_value(output,
            {.dtype = dtype, .shape = std::move(shape), .depends_on_data = depends_on_data_});
}

void Call::set_type(std::size_t output, Dtype dtype) {
  if (output < outputs_.size()) outputs_[output].dtype = dtype;
}

void Call::set_shape(std::size_t output, Shape shape) {
  if (output < outputs_.size()) set(output, outputs_[output].dtype, std::move(shape));
}

void Call::set_like(std::size_t output, std::size_t input) {
  if (output >= outputs_.size()) return;
  const Value& like = sound_input(input);
  if (like.shape) {
    set(output, like.dtype, *like.shape);
  } else {
    set_dynamic(output, like.dtype);
  }
}

void Call::set_dynamic(std::size_t output, Dtype dtype) {
  set_value(output, {.dtype = dtype, .depends_on_data = true});
}

void Call::set_value(std::size_t output, Value value) {
  if (output >= outputs_.size()) return;
  if (value.shape) {
    require(value.shape->size() <= max_rank, "an output has more than the limit of 64 dimensions");
    static_cast<void>(element_count(*value.shape));
  }
  outputs_[output] = std::move(value);
  is_set_[output] = true;
}

void Call::set_cells(std::size_t output, Cells cells) {
  if (output >= outputs_.size()) return;
  Value& value = outputs_[output];
  require(value.shape && element_count(*value.shape) == std::ssize(cells),
          "an output's elements do not match its shape");
  value.cells = std::make_shared<const Cells>(std::move(cells));
}

void Call::postpone_cells(Postponed postponed) {
  for (Value& output : outputs_) {
    if (!output.cells) output.postponed = postponed;
  }
}

void Call::set_random() {
  is_random_ = true;
  depends_on_data_ = true;
}

const Value& Call::output(std::size_t output) const {
  require(output < outputs_.size(), "an output is missing");
  return outputs_[output];
}

void require(bool condition, std::string_view problem) {
  if (!condition) throw Error(std::string(problem));
}

std::size_t axis_index(SymInt given, std::size_t rank) {
  const std::int64_t axis = given.specialize();
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count) {
    throw Error(fmt::format("axis {} is out of range for rank {}", axis, rank));
  }
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

}  // namespace memplan::shapes
