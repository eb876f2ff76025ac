#pragma once

#include <string>
#include <vector>

#include "memplan/graph.hpp"

namespace memplan {

struct detail::GraphData {
  std::string name;
  std::string source;
  Dims dims;
  std::vector<Tensor> tensors;
  std::vector<Operator> operators;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
};

/// Throws `Error` for the first rule of the graph format that is broken. Cycles among operators
/// are left to the analysis, which has their dependencies. Linear time.
void check_rules(const detail::GraphData& graph);

/// Throws `Error` for several streams: a plan for one order is unsafe when operators overlap.
void require_one_stream(const Graph& graph);

/// The name under which an operator's workspace is planned.
[[nodiscard]] inline std::string workspace_name(const Operator& op) {
  return op.name + ":workspace";
}

}  // namespace memplan
