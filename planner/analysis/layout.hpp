#pragma once

#include <optional>
#include <vector>

#include "analysis/blocks.hpp"
#include "analysis/order.hpp"
#include "memplan/graph.hpp"
#include "memplan/plan.hpp"
#include "memplan/problem.hpp"
#include "model/stream_lifetimes.hpp"

namespace memplan {

struct AnalysisOptions {
  Bytes alignment = 1;
  Aliasing aliasing = Aliasing::all;
  InputPolicy input_policy = InputPolicy::keep;
  /// With other graphs, whose state this one knows nothing of.
  bool shares_arena = false;
};

/// A graph, reduced to a packing problem and the way back.
struct Layout {
  /// Its times are ticks: see `tick_of_step`.
  Problem problem;
  /// Complete but for its fingerprint and the tensors' offsets.
  PlannedGraph planned;
  /// Where each of `planned.tensors` lies in the problem's buffers.
  std::vector<Slot> slots;
  /// For a graph on several streams. The problem's own lifetimes hold only for its one order.
  std::optional<StreamLifetimes> streams;
  /// See `Blocks::needed_peak`.
  std::optional<Bytes> needed_peak;
};

/// Works out lifetimes and aliases for a runnable order.
[[nodiscard]] Layout analyse(const Graph& graph, const Order& order,
                             const AnalysisOptions& options);

/// Only the problem of that, which is quicker.
[[nodiscard]] Problem analyse_lifetimes(const Graph& graph, const Order& order,
                                        const AnalysisOptions& options);

}  // namespace memplan
