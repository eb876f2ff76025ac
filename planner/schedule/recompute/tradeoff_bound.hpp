#pragma once

#include <vector>

#include "base/flow_network.hpp"
#include "memplan/plan.hpp"
#include "model/assumptions.hpp"
#include "model/costs.hpp"
#include "schedule/order.hpp"
#include "schedule/recompute/anneal.hpp"
#include "schedule/recompute/starts.hpp"
#include "schedule/storage_map.hpp"

namespace memplan::recompute {

/// What no recomputation can beat, in load and in extra cost.
///
/// It stops time at the first run of one operator, the *pivot*. What must come before that has run,
/// and what must come after has not. Whatever is still needed is either live, or is made later,
/// which is a rerun if its writer has run. For each price of a byte, the cheapest such choice is a
/// minimum cut, and that gives a line below the curve of cost against load.
class TradeoffBound {
 public:
  /// The graph has no bodies, and all its views hold. The order is runnable, and is that of the
  /// first runs unless the policy frees it. Once `may_go_on` is false, long cuts are left out.
  TradeoffBound(const Graph& graph, const Order& order, OrderPolicy policy,
                const Assumptions& assumed, const Costs& costs,
                std::span<const std::string_view> reasons, std::function<bool()> may_go_on);

  /// Adds the lines that this pivot gives near the goal. Returns the nearest choice that has too
  /// few reruns.
  Cut tighten(std::uint32_t pivot, const Goal& goal);

  /// Adds some from end to end.
  void trace(std::uint32_t pivot);

  /// The operator that needs the most bytes by itself.
  [[nodiscard]] std::uint32_t hungriest_operator() const;

  /// At any cost.
  [[nodiscard]] Bytes least_load() const { return least_load_; }
  /// No arena ends below a pinned tensor.
  [[nodiscard]] Bytes pinned_end() const { return pinned_end_; }
  /// Costs are in percent.
  [[nodiscard]] Bytes least_load_within(double extra_cost) const;
  [[nodiscard]] double least_cost_within(Bytes load) const;
  /// The corners of that function, from the least load to where it is 0.
  [[nodiscard]] std::vector<Recomputation::Point> corners() const;

 private:
  /// Every plan's `extra cost + price * load` is at least `value`. Costs are in the cuts' own
  /// units.
  struct Line {
    double price = 0;
    double value = 0;
  };
  struct Choice {
    Line line;
    double cost = 0;
    double load = 0;
    /// The load, exactly.
    Bytes bytes = 0;
    /// By operator.
    std::vector<bool> is_later;
  };
  enum class Side : std::uint8_t { before, either, after };
  struct Pivot {
    std::vector<Side> sides;
    /// The storages that are live there whatever is chosen, and what they and its workspace take.
    std::vector<bool> is_live;
    Bytes bytes = 0;
  };

  [[nodiscard]] std::size_t storage_of(TensorId id) const {
    return index_of(storages_.storage(id));
  }
  void find_sizes(const Assumptions& assumed);
  [[nodiscard]] std::vector<Side> sides_of(std::uint32_t pivot) const;
  [[nodiscard]] Pivot stop_at(std::uint32_t pivot) const;
  [[nodiscard]] std::vector<std::size_t> storages_needed_by(const Operator& op) const;

  // A network's nodes are the operators, the storages, the source and the sink, in that order.
  [[nodiscard]] std::uint32_t node_of(std::size_t storage) const {
    return static_cast<std::uint32_t>(order_.size() + storage);
  }
  [[nodiscard]] std::uint32_t source() const { return node_of(sizes_.size()); }
  [[nodiscard]] std::uint32_t sink() const { return source() + 1; }
  /// Its writer, or the sink if it cannot be made after the pivot.
  [[nodiscard]] std::uint32_t maker_of(std::size_t storage, const Pivot& pivot) const;
  [[nodiscard]] std::int64_t cost_of(std::uint32_t op) const;
  [[nodiscard]] std::int64_t width_of(std::size_t storage, std::optional<double> price) const;
  [[nodiscard]] FlowNetwork network_for(const Pivot& pivot, std::optional<double> price) const;

  /// Without a price, reruns are free and only bytes count. It is empty if it was stopped.
  [[nodiscard]] std::optional<Choice> cheapest(const Pivot& pivot,
                                               std::optional<double> price) const;
  /// At the price where the two cost the same. It adds that line, and is empty if nothing is
  /// cheaper.
  [[nodiscard]] std::optional<Choice> find_between(const Pivot& pivot, const Choice& lean,
                                                   const Choice& full);
  void trace_between(const Pivot& pivot, const Choice& lean, const Choice& full, int depth);

  Graph graph_;
  Order order_;
  OrderPolicy policy_;
  Bytes alignment_;
  bool may_overwrite_;
  const Costs& costs_;
  std::span<const std::string_view> reasons_;
  std::function<bool()> may_go_on_;
  StorageMap storages_;
  std::vector<std::vector<std::uint32_t>> predecessors_;
  // By storage.
  std::vector<Bytes> sizes_;
  std::vector<std::uint32_t> writers_;
  std::vector<bool> is_kept_;

  Bytes pinned_end_ = 0;
  Bytes least_load_ = 0;
  std::vector<Line> lines_;
};

}  // namespace memplan::recompute
