#pragma once

#include <cstdint>
#include <vector>

#include "model/assumptions.hpp"
#include "model/costs.hpp"
#include "schedule/order.hpp"

namespace memplan::recompute {

inline constexpr std::uint32_t none = ~std::uint32_t{0};

/// A storage that takes bytes of the arena. A read of it takes its latest instance.
struct Store {
  std::int64_t bytes = 0;
  /// A task, or `none` for an input or state.
  std::uint32_t writer = none;
  /// It is needed when the run has ended.
  bool is_kept = false;
};

struct Read {
  std::uint32_t store = 0;
  /// One of the task's outputs takes its place, if this is the instance's last read.
  bool may_overwrite = false;
};

struct Task {
  std::uint32_t op = 0;
  /// In percent of all operators'.
  double cost = 0;
  bool may_rerun = false;
  std::int64_t workspace = 0;
  std::vector<Read> reads = {};
  std::vector<std::uint32_t> writes = {};
  /// These order first runs.
  std::vector<std::uint32_t> predecessors = {};
  std::vector<std::uint32_t> successors = {};
  /// Tasks that update what it uses, so that all of its runs come before theirs.
  std::vector<std::uint32_t> deadlines = {};
  /// Those whose deadline it is.
  std::vector<std::uint32_t> guarded = {};
};

/// A graph, reduced to what decides the load and the cost of a sequence of runs.
///
/// Making a view again is left to `unroll`. So a task reads all that its views were made from, and
/// if the order is free, an operator that only makes views for others is no task at all.
struct Program {
  /// In a runnable order.
  std::vector<Task> tasks;
  std::vector<Store> stores;
  /// First runs keep that order.
  bool is_order_fixed = true;
};

/// Indices into a program's tasks, as they run.
using Sequence = std::vector<std::uint32_t>;

/// The graph has no bodies, one stream, and views that all hold. `reasons` are as
/// `reasons_to_run_once` gives them, and the order is runnable.
[[nodiscard]] Program make_program(const Graph& graph, const Order& order, OrderPolicy policy,
                                   const Assumptions& assumed, const Costs& costs,
                                   std::span<const std::string_view> reasons);

}  // namespace memplan::recompute
