#pragma once

#include <span>
#include <string>
#include <vector>

#include "export/peak/tensor_facts.hpp"
#include "memplan/planner.hpp"

// The tensors of a peak, gathered into rows. Repeated layers fold into one: "h.3.mlp" and
// "h.4.mlp" are both "h.*.mlp".
namespace memplan {

struct PeakGroup {
  /// Such as "attention scores", "cache present.*.key" or "results of Conv".
  std::string label;
  /// Each of these is empty unless all of its tensors agree on it.
  std::string module;
  std::string shape;
  /// Those of its tensors, as "f32 and bool".
  std::string dtypes;
  Bytes bytes = 0;
  /// Indices into the residents, from the largest on.
  std::vector<std::size_t> members;
};

// Both take one of `facts` for each resident, and return the largest group first.

/// Tensors of one kind or producer, with one module and one shape, make a group.
[[nodiscard]] std::vector<PeakGroup> group_by_producer(std::span<const Peak::Resident> residents,
                                                       std::span<const TensorFacts> facts);
/// It returns none if no tensor has a module.
[[nodiscard]] std::vector<PeakGroup> group_by_module(std::span<const Peak::Resident> residents,
                                                     std::span<const TensorFacts> facts);

[[nodiscard]] std::vector<TensorFacts> facts_about(std::span<const Peak::Resident> residents,
                                                   const detail::GraphData& graph);

}  // namespace memplan
