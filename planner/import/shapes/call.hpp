#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "import/shapes/value.hpp"
#include "memplan/basics.hpp"

namespace memplan::shapes {

/// A single number or string is a list of one.
struct Attribute {
  std::string_view name;
  Ints ints;
  std::vector<double> reals;
  std::vector<std::string_view> strings;
  std::shared_ptr<const Value> tensor;
};

/// Thrown by a `Call` when a rule asks for what only a run can tell. The outputs that the rule has
/// not set yet become dynamic, so it should set first those that need the least.
struct DependsOnData {};

/// Thrown by a `Call` when a rule needs an input that has a `fault`.
struct FaultyInput {
  std::shared_ptr<const std::string> fault;
};

/// Thrown by a `Call` when a rule needs elements that memplan could not work out. Unlike a rule's
/// other errors, it does not mean that a run would fail.
struct UnknownElements : Error {
  using Error::Error;
};

/// Thrown by an evaluator that cannot tell what a run would give. The outputs keep their shapes.
struct CannotEvaluate {};

/// One use of an ONNX operator: what its shape rule may ask, and where it answers.
///
/// Files are untrusted. Every accessor here checks its request and throws `Error`, and a rule does
/// the same with `require` before it indexes or divides. The caller adds the node to the message.
class Call {
 public:
  /// An omitted input is null. `opset` is the version of the operator's own domain.
  Call(std::string_view type, std::int64_t opset, std::span<const Value* const> inputs,
       std::span<const Attribute> attributes, std::size_t output_count);

  /// The same use on other inputs, with no output set.
  [[nodiscard]] Call with_inputs(std::span<const Value* const> inputs) const {
    return {type_, opset_, inputs, attributes_, outputs_.size()};
  }

  [[nodiscard]] std::string_view type() const { return type_; }
  [[nodiscard]] std::int64_t opset() const { return opset_; }

  [[nodiscard]] std::size_t input_count() const { return inputs_.size(); }
  [[nodiscard]] std::span<const Value* const> inputs() const { return inputs_; }
  [[nodiscard]] bool has_input(std::size_t input) const;
  [[nodiscard]] const Value& input(std::size_t input) const;
  [[nodiscard]] Dtype dtype(std::size_t input) const;
  [[nodiscard]] const Shape& shape(std::size_t input) const;
  /// The same, requiring a rank from `least` to `most`.
  [[nodiscard]] const Shape& shape(std::size_t input, std::size_t least, std::size_t most) const;
  [[nodiscard]] const std::vector<Value>& members(std::size_t input) const;

  // An input's elements.
  [[nodiscard]] const Cells& cells(std::size_t input) const;
  /// Reals are truncated.
  [[nodiscard]] Ints ints(std::size_t input) const;
  [[nodiscard]] std::vector<double> reals(std::size_t input) const;
  /// These require exactly one element.
  [[nodiscard]] SymInt scalar_int(std::size_t input) const;
  [[nodiscard]] double scalar_real(std::size_t input) const;

  /// How many the data selects, of `most`. Throws `DependsOnData` unless a share is set.
  [[nodiscard]] SymInt selected_count(SymInt most) const;
  /// For worst cases: a number that is 0 or 1, by which the data selects none or all.
  void set_selected_share(SymInt share) { selected_share_ = share; }

  // Attributes. One without a fallback is required.
  [[nodiscard]] const Attribute* find_attribute(std::string_view name) const;
  [[nodiscard]] std::int64_t int_attribute(std::string_view name,
                                           std::optional<std::int64_t> fallback = {}) const;
  [[nodiscard]] Ints ints_attribute(std::string_view name, std::optional<Ints> fallback = {}) const;
  [[nodiscard]] double real_attribute(std::string_view name,
                                      std::optional<double> fallback = {}) const;
  [[nodiscard]] std::string_view string_attribute(std::string_view name,
                                                  std::string_view fallback) const;

  // Answers. One for an output that the node does not have is ignored.
  [[nodiscard]] std::size_t output_count() const { return outputs_.size(); }
  void set(std::size_t output, Dtype dtype, Shape shape);
  /// `set` in two steps, so that the output keeps its type if its shape proves to depend on data.
  void set_type(std::size_t output, Dtype dtype);
  void set_shape(std::size_t output, Shape shape);
  /// The input's type and shape.
  void set_like(std::size_t output, std::size_t input);
  /// Its size depends on data.
  void set_dynamic(std::size_t output, Dtype dtype);
  /// A whole value, with its own `depends_on_data`: for constants, shapes and sequences.
  void set_value(std::size_t output, Value value);
  /// The elements of an output that is already set.
  void set_cells(std::size_t output, Cells cells);
  /// Its outputs could have elements, but are left without for now.
  void postpone_cells(Postponed postponed);
  /// The operator gives another result on each run, so is never constant.
  void set_random();

  [[nodiscard]] bool is_set(std::size_t output) const { return is_set_.at(output); }
  [[nodiscard]] bool is_random() const { return is_random_; }
  [[nodiscard]] const Value& output(std::size_t output) const;
  [[nodiscard]] std::vector<Value> take_outputs() { return std::move(outputs_); }

 private:
  [[nodiscard]] const Value& sound_input(std::size_t input) const;

  std::string_view type_;
  std::int64_t opset_;
  std::span<const Value* const> inputs_;
  std::span<const Attribute> attributes_;
  std::vector<Value> outputs_;
  std::vector<bool> is_set_;
  std::optional<SymInt> selected_share_;
  bool depends_on_data_ = false;
  bool is_random_ = false;
};

/// Throws `Error(problem)` unless the condition holds.
void require(bool condition, std::string_view problem);

/// An axis from -rank to rank - 1, as a position. Throws `Error` for another.
[[nodiscard]] std::size_t axis_index(SymInt given, std::size_t rank);

}  // namespace memplan::shapes
