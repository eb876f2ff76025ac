#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "import/mxnet/symbol.hpp"
#include "import/shapes/access_pattern.hpp"
#include "import/shapes/broadcast.hpp"
#include "import/shapes/call.hpp"

namespace memplan::mxnet {

using shapes::axis_index;
using shapes::Dtype;
using shapes::element_count;
using shapes::Ints;
using shapes::plus;
using shapes::require;
using shapes::Shape;
using shapes::times;

/// What is known so far of one output of a node.
struct Output {
  shapes::Value value;
  /// The shape that the file gives, if a reader has to fill in some extents. Those are below 1.
  Shape partial_shape;
  /// Whether a path leads to it from an input or a random operator.
  bool varies = false;
  /// It exists for training, so is planned only if it is read.
  bool is_hidden = false;
};

/// What a rule says of its node.
struct Answer {
  std::vector<Output> outputs;
  /// The ONNX operator whose in-place rule it follows, if any.
  std::string_view onnx_type;
  bool is_view = false;
  bool is_random = false;
  /// The first release gave an output more bytes than it needs.
  bool is_revised = false;
  /// If it is a slice.
  std::optional<shapes::AccessPattern> slice = {};
};

/// One use of an MXNet operator: what its rule may ask, and where it answers. It differs from a
/// `shapes::Call` in that shapes also flow backwards, since a file seldom has its weights'.
///
/// Every accessor checks its request, and throws what those of `shapes::Call` throw.
class Operation {
 public:
  Operation(const Symbol& symbol, const SymbolNode& node, std::span<Output* const> inputs,
            Answer& answer);

  [[nodiscard]] const Symbol& symbol() const { return symbol_; }
  [[nodiscard]] const Attributes& attributes() const { return node_.attributes; }
  /// Whether the operator is one of those that follow NumPy.
  [[nodiscard]] bool is_numpy() const { return node_.type.starts_with("_np"); }

  [[nodiscard]] std::size_t input_count() const { return inputs_.size(); }
  [[nodiscard]] const Output& input(std::size_t input) const;
  [[nodiscard]] Dtype dtype(std::size_t input) const { return reader_.dtype(input); }
  [[nodiscard]] const Shape& shape(std::size_t input) const { return reader_.shape(input); }
  [[nodiscard]] const Shape& shape(std::size_t input, std::size_t least, std::size_t most) const {
    return reader_.shape(input, least, most);
  }
  /// The one to follow among inputs that must agree: the first with a shape, preferring one that
  /// varies. 0 if none has a shape.
  [[nodiscard]] std::size_t leading_input() const;

  /// Gives this shape to a constant input that has none, and this type unless it has one. The type
  /// defaults to the first input's. An input that the node does not have is passed over.
  void suggest(std::size_t input, const Shape& shape, Dtype dtype = Dtype::undefined);
  /// The same, and throws `Error` if the input has another shape.
  void expect(std::size_t input, const Shape& shape, Dtype dtype = Dtype::undefined);

  // Outputs are added in order. Their type defaults to the first input's.
  void add_output(Shape shape, Dtype dtype = Dtype::undefined);
  void add_hidden_output(Shape shape, Dtype dtype = Dtype::undefined);
  /// A shape as a file gives it, where a 0 or -1 is left for a reader to fill in.
  void add_declared_output(Shape shape, Dtype dtype);

  /// What an ONNX operator makes of the first `input_count` inputs, followed by `constants`.
  struct OnnxCall {
    std::string_view type;
    std::vector<shapes::Attribute> attributes;
    std::vector<Ints> constants;
    std::size_t input_count = 1;
  };
  [[nodiscard]] Shape onnx_shape(const OnnxCall& onnx) const;
  /// Adds that output, as a view if it is one in ONNX.
  void add_onnx_output(const OnnxCall& onnx);

  void set_onnx_type(std::string_view type) { answer_.onnx_type = type; }
  void set_view(bool is_view = true) { answer_.is_view = is_view; }
  void set_random() { answer_.is_random = true; }
  void mark_revised() { answer_.is_revised = true; }

 private:
  struct OnnxResult {
    Shape shape;
    bool is_view = false;
    std::optional<shapes::AccessPattern> slice = {};
  };
  [[nodiscard]] OnnxResult apply(const OnnxCall& onnx) const;

  const Symbol& symbol_;
  const SymbolNode& node_;
  std::span<Output* const> inputs_;
  std::vector<const shapes::Value*> values_;
  shapes::Call reader_;
  Answer& answer_;
};

/// A real number from a file as an extent, rounded toward zero. Throws `Error` if it is not one.
[[nodiscard]] std::int64_t to_extent(double real);

}  // namespace memplan::mxnet
