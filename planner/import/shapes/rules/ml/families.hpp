#pragma once

#include "import/shapes/rules.hpp"

// The domain `ai.onnx.ml`. Where its specification leaves a shape open, these follow ONNX Runtime.
namespace memplan::shapes::ml {

[[nodiscard]] Family feature_rules();
[[nodiscard]] Family predictor_rules();

/// The number of samples in the first input. A vector is one sample.
[[nodiscard]] inline SymInt sample_count(const Call& call) {
  const Shape& shape = call.shape(0, 1, max_rank);
  return shape.size() == 1 ? 1 : shape.front();
}

/// The length of an attribute's list, whatever its type. 0 if it is absent.
[[nodiscard]] inline std::int64_t length_of(const Call& call, std::string_view name) {
  const Attribute* list = call.find_attribute(name);
  if (list == nullptr) return 0;
  return std::ssize(list->ints) + std::ssize(list->reals) + std::ssize(list->strings);
}

}  // namespace memplan::shapes::ml
