#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "memplan/graph.hpp"

namespace memplan {

/// Turns each tensor's base, or itself, into the end of its chain of views.
[[nodiscard]] inline std::vector<std::size_t> follow_to_roots(std::vector<std::size_t> roots) {
  // Each round halves what is left of every chain.
  for (bool moved = true; moved;) {
    moved = false;
    for (std::size_t& root : roots) {
      moved = moved || root != roots[root];
      root = roots[root];
    }
  }
  return roots;
}

/// For each tensor, the end of its chain of views.
[[nodiscard]] inline std::vector<std::size_t> find_storages(std::span<const Tensor> tensors) {
  std::vector<std::size_t> bases;
  bases.reserve(tensors.size());
  for (const Tensor& tensor : tensors)
    bases.push_back(tensor.view_of ? index_of(*tensor.view_of) : bases.size());
  return follow_to_roots(std::move(bases));
}

}  // namespace memplan
