#pragma once

#include "import/tflite/operands.hpp"

// Decides when a recorded shape can be believed, and what holds when it cannot.

namespace memplan::tflite {

/// How an operator's inputs compare with the file's record of them, from best to worst.
enum class Drift : std::uint8_t {
  none,
  /// An open extent differs from its placeholder. The fixed extents downstream still hold.
  within_signature,
  /// Even a fixed extent is wrong or unknown, so nothing recorded downstream can be believed.
  beyond_signature,
};

[[nodiscard]] Drift drift_of(const shapes::Value& value, const Tensor& record);

/// Whether the record is complete, and differs from the shape at most in axes of extent 1. Older
/// converters were careless with those, so it does not spoil what is recorded downstream.
[[nodiscard]] bool nearly_agrees(const shapes::Value& value, const Tensor& record);

[[nodiscard]] bool has_open_extent(const Tensor& tensor);

/// Whether an empty shape may stand for an unknown one. `is_from_custom` is about its writer.
[[nodiscard]] bool lacks_rank(const Model& model, const Tensor& tensor, bool is_from_custom);

/// Throws `Error` unless a TFLite tensor can have this shape.
void check_shape(const shapes::Shape& shape);

/// The file's shape, placeholders and all. Throws as `check_shape` does.
[[nodiscard]] shapes::Shape recorded_shape(const Tensor& tensor);

/// Throws `Damage` if the subgraph has no such tensor.
[[nodiscard]] const Tensor& record_of(const Model& model, std::size_t subgraph,
                                      std::int32_t tensor);

/// What is known of one output of an operator.
struct Result {
  /// It has no shape if that depends on data.
  shapes::Value value;
  /// The file records another size for the very inputs that the operator has.
  bool is_stale = false;
  /// The first release knew less of it, or believed more.
  bool is_revised = false;
};

/// Works out the outputs of one operator.
class Results {
 public:
  /// `has_open_inputs` is about the whole model. Without them, whatever the converter left open
  /// must depend on data.
  Results(const Model& model, const Operands& in, Drift drift, bool has_open_inputs);

  /// Throws `Error` if the shape does not depend on data, yet is not known.
  [[nodiscard]] Result of(std::size_t index, const Tensor& record) const;

  /// Gives an output that has no shape its worst case, if its operator has one.
  void bound(std::size_t index, shapes::Value& value) const;

 private:
  using MaybeShape = std::optional<shapes::Shape>;

  [[nodiscard]] MaybeShape believed_shape(const Tensor& record) const;
  [[nodiscard]] shapes::Shape checked_shape(std::size_t index, const shapes::Shape& recorded) const;
  [[nodiscard]] MaybeShape largest_shape(std::size_t index, const MaybeShape& recorded) const;
  [[nodiscard]] bool may_depend_on_data() const;

  const Model& model_;
  const Operands& in_;
  Drift drift_;
  bool has_open_inputs_;
  /// Whether the elements of an input that is only known in a run may set the outputs' sizes.
  bool is_sized_by_data_;
  bool reads_data_;
  bool reads_unsized_;
};

}  // namespace memplan::tflite
