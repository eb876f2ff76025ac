#include "schedule/recompute/tradeoff_bound.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "schedule/dependencies.hpp"

namespace memplan::recompute {
namespace {

/// The cuts are in whole numbers, each rounded down, so that the bound stays one.
constexpr double units_per_percent = 0x1p32;
/// No sum of such arcs overflows.
constexpr double widest_arc = 0x1p40;
constexpr int most_prices = 24;
constexpr int deepest_trace = 3;
/// What rounding in floating point may have added to a figure.
constexpr double rounding = 1e-12;

}  // namespace

TradeoffBound::TradeoffBound(const Graph& graph, const Order& order, OrderPolicy policy,
                             const Assumptions& assumed, const Costs& costs,
                             std::span<const std::string_view> reasons,
                             std::function<bool()> may_go_on)
    : graph_(graph),
      order_(order),
      policy_(policy),
      alignment_(assumed.alignment),
      may_overwrite_(assumed.aliasing == Aliasing::all),
      costs_(costs),
      reasons_(reasons),
      may_go_on_(std::move(may_go_on)),
      storages_(graph),
      predecessors_(order.size()),
      sizes_(graph.tensors().size()),
      writers_(sizes_.size(), none),
      is_kept_(sizes_.size()) {
  for (const auto [before, after] : find_dependencies(graph, storages_)) {
    predecessors_[after].push_back(before);
  }
  find_sizes(assumed);

  Bytes at_start = 0;
  Bytes at_end = 0;
  for (std::size_t storage = 0; storage < sizes_.size(); ++storage) {
    at_start += writers_[storage] == none ? sizes_[storage] : 0;
    at_end += is_kept_[storage] ? sizes_[storage] : 0;
  }
  least_load_ = std::max(at_start, at_end);
}

void TradeoffBound::find_sizes(const Assumptions& assumed) {
  std::vector<bool> has_part(sizes_.size());
  for (std::size_t i = 0; i < sizes_.size(); ++i) {
    const Tensor& tensor = graph_.tensors()[i];
    const TensorId storage = storages_.storage(id_at<TensorId>(i));
    if (tensor.bytes != graph_[storage].bytes) has_part[index_of(storage)] = true;
    if (!tensor.view_of && tensor.kind != TensorKind::external) {
      sizes_[i] = align_up(tensor.bytes, alignment_);
    }
    if (tensor.offset && sizes_[i] > 0)
      pinned_end_ = std::max(pinned_end_, *tensor.offset + sizes_[i]);
    is_kept_[i] = tensor.kind == TensorKind::state;
  }
  for (const std::uint32_t i : order_) {
    const Operator& op = graph_.operators()[i];
    for (const TensorId id : op.outputs) writers_[index_of(id)] = i;
    for (const InPlace pair : op.in_place) {
      if (!may_overwrite_ || graph_[pair.output].view_of || !has_part[storage_of(pair.input)])
        continue;
      // It may lie inside a storage that lives on under another name, and so may its successor.
      sizes_[index_of(pair.output)] = 0;
      has_part[index_of(pair.output)] = true;
    }
  }
  for (const TensorId id : graph_.outputs()) is_kept_[storage_of(id)] = true;
  if (assumed.input_policy == InputPolicy::keep) {
    for (const TensorId id : graph_.inputs()) is_kept_[index_of(id)] = true;
  }
}

std::vector<std::size_t> TradeoffBound::storages_needed_by(const Operator& op) const {
  std::vector<std::size_t> storages;
  for (const auto* used : {&op.inputs, &op.updates}) {
    for (const TensorId id : *used) storages.push_back(storage_of(id));
  }
  return storages;
}

std::uint32_t TradeoffBound::hungriest_operator() const {
  return std::ranges::max(order_, {}, [&](std::uint32_t index) {
    const Operator& op = graph_.operators()[index];
    Bytes bytes = op.workspace;
    for (const std::size_t storage : storages_needed_by(op)) bytes += sizes_[storage];
    for (const TensorId id : op.outputs) bytes += sizes_[index_of(id)];
    return bytes;
  });
}

std::vector<TradeoffBound::Side> TradeoffBound::sides_of(std::uint32_t pivot) const {
  std::vector<Side> sides(order_.size(), Side::either);
  const bool is_fixed = policy_ == OrderPolicy::given;
  const auto place = std::ranges::find(order_, pivot);
  const auto is_after = [&](std::uint32_t op) { return op == pivot || sides[op] == Side::after; };
  for (const std::uint32_t op : std::span(place + 1, order_.end())) {
    if (is_fixed || std::ranges::any_of(predecessors_[op], is_after)) sides[op] = Side::after;
  }
  sides[pivot] = Side::before;
  for (const std::uint32_t op : std::span(order_.begin(), place + 1) | std::views::reverse) {
    if (is_fixed) sides[op] = Side::before;
    if (sides[op] != Side::before) continue;
    for (const std::uint32_t earlier : predecessors_[op]) sides[earlier] = Side::before;
  }
  return sides;
}

TradeoffBound::Pivot TradeoffBound::stop_at(std::uint32_t index) const {
  const Operator& op = graph_.operators()[index];
  Pivot pivot{sides_of(index), std::vector<bool>(sizes_.size()),
              align_up(op.workspace, alignment_)};
  const auto count = [&](std::size_t storage) {
    if (!pivot.is_live[storage]) pivot.bytes += sizes_[storage];
    pivot.is_live[storage] = true;
  };
  for (const InPlace pair : op.in_place) {
    // It may take no bytes beyond its input's.
    if (may_overwrite_ && !graph_[pair.output].view_of) pivot.is_live[index_of(pair.output)] = true;
  }
  std::ranges::for_each(storages_needed_by(op), count);
  for (const TensorId id : op.outputs) count(index_of(id));
  return pivot;
}

std::int64_t TradeoffBound::cost_of(std::uint32_t op) const {
  return static_cast<std::int64_t>(costs_.as_percent(costs_.of_operators[op]) * units_per_percent);
}

std::int64_t TradeoffBound::width_of(std::size_t storage, std::optional<double> price) const {
  if (!price) return static_cast<std::int64_t>(sizes_[storage]);
  return static_cast<std::int64_t>(
      std::min(*price * static_cast<double>(sizes_[storage]), widest_arc));
}

std::uint32_t TradeoffBound::maker_of(std::size_t storage, const Pivot& pivot) const {
  const std::uint32_t writer = writers_[storage];
  const bool is_gone =
      writer == none || (pivot.sides[writer] == Side::before && !reasons_[writer].empty());
  return is_gone ? sink() : writer;
}

/// The source's side of a cut has the operators that run after the pivot, and the storages that
/// those need.
FlowNetwork TradeoffBound::network_for(const Pivot& pivot, std::optional<double> price) const {
  FlowNetwork network(sink() + 1);
  for (const std::uint32_t op : order_) {
    if (pivot.sides[op] == Side::after) network.add_arc(source(), op, FlowNetwork::unlimited);
    if (pivot.sides[op] == Side::before && price) network.add_arc(op, sink(), cost_of(op));
    for (const std::size_t storage : storages_needed_by(graph_.operators()[op])) {
      if (!pivot.is_live[storage]) network.add_arc(op, node_of(storage), FlowNetwork::unlimited);
    }
  }
  for (std::size_t storage = 0; storage < sizes_.size(); ++storage) {
    if (pivot.is_live[storage] || sizes_[storage] == 0) continue;
    if (is_kept_[storage]) network.add_arc(source(), node_of(storage), FlowNetwork::unlimited);
    network.add_arc(node_of(storage), maker_of(storage, pivot), width_of(storage, price));
  }
  return network;
}

std::optional<TradeoffBound::Choice> TradeoffBound::cheapest(const Pivot& pivot,
                                                             std::optional<double> price) const {
  WorkBudget until_stopped((std::uint64_t{1} << 62U) - 1, may_go_on_);
  std::optional<std::vector<bool>> sides =
      network_for(pivot, price).min_cut(source(), sink(), {}, until_stopped);
  if (!sides) return std::nullopt;
  std::vector<bool> is_later = *std::move(sides);
  std::int64_t cost = 0;
  for (const std::uint32_t op : order_) {
    if (is_later[op] && pivot.sides[op] == Side::before) cost += cost_of(op);
  }
  std::int64_t cut = cost;
  Bytes load = pivot.bytes;
  for (std::size_t storage = 0; storage < sizes_.size(); ++storage) {
    if (!is_later[node_of(storage)] || is_later[maker_of(storage, pivot)]) continue;
    cut += width_of(storage, price);
    load += sizes_[storage];
  }
  is_later.resize(order_.size());
  const double value =
      static_cast<double>(cut) + (price.value_or(0) * static_cast<double>(pivot.bytes));
  return Choice{.line = {price.value_or(0), value},
                .cost = static_cast<double>(cost),
                .load = static_cast<double>(load),
                .bytes = load,
                .is_later = std::move(is_later)};
}

std::optional<TradeoffBound::Choice> TradeoffBound::find_between(const Pivot& pivot,
                                                                 const Choice& lean,
                                                                 const Choice& full) {
  if (lean.load >= full.load || lean.cost <= full.cost) return std::nullopt;
  const std::optional<Choice> between =
      cheapest(pivot, (lean.cost - full.cost) / (full.load - lean.load));
  if (!between) return std::nullopt;
  lines_.push_back(between->line);
  const bool is_lean = between->load <= lean.load && between->cost >= lean.cost;
  const bool is_full = between->load >= full.load && between->cost <= full.cost;
  return is_lean || is_full ? std::nullopt : between;
}

void TradeoffBound::trace(std::uint32_t index) {
  const Pivot pivot = stop_at(index);
  const std::optional<Choice> lean = cheapest(pivot, std::nullopt);
  const std::optional<Choice> full = cheapest(pivot, 0);
  if (lean && full) trace_between(pivot, *lean, *full, deepest_trace);
}

void TradeoffBound::trace_between(const Pivot& pivot, const Choice& lean, const Choice& full,
                                  int depth) {
  const std::optional<Choice> between = find_between(pivot, lean, full);
  if (!between || depth == 0) return;
  trace_between(pivot, lean, *between, depth - 1);
  trace_between(pivot, *between, full, depth - 1);
}

Cut TradeoffBound::tighten(std::uint32_t index, const Goal& goal) {
  const Pivot pivot = stop_at(index);
  Cut cut{std::vector<bool>(order_.size()), std::vector<bool>(order_.size())};
  for (const std::uint32_t op : std::span(order_.begin(), std::ranges::find(order_, index) + 1)) {
    cut.has_run[op] = true;
  }
  std::optional<Choice> leanest = cheapest(pivot, std::nullopt);
  std::optional<Choice> fullest = cheapest(pivot, 0);
  if (!leanest || !fullest) return cut;
  Choice& lean = *leanest;
  Choice& full = *fullest;
  least_load_ = std::max(least_load_, lean.bytes);

  // The two close in on the goal from either side.
  const auto is_on_lean_side = [&](const Choice& choice) {
    return goal.load ? choice.load <= static_cast<double>(*goal.load)
                     : choice.cost > goal.extra_cost * units_per_percent;
  };
  for (int step = 0; step < most_prices && is_on_lean_side(lean) && !is_on_lean_side(full);
       ++step) {
    const std::optional<Choice> between = find_between(pivot, lean, full);
    if (!between) break;
    (is_on_lean_side(*between) ? lean : full) = *between;
  }
  cut.runs_again = std::move(full.is_later);
  return cut;
}

Bytes TradeoffBound::least_load_within(double extra_cost) const {
  double load = 0;
  for (const auto [price, value] : lines_) {
    load = std::max(load, ((value * (1 - rounding)) - (extra_cost * units_per_percent)) / price);
  }
  return std::max(least_load_, align_up(static_cast<Bytes>(load), alignment_));
}

double TradeoffBound::least_cost_within(Bytes load) const {
  double units = 0;
  for (const auto [price, value] : lines_) {
    units = std::max(units, (value * (1 - rounding)) - (price * static_cast<double>(load)));
  }
  const double percent = units / units_per_percent;
  const auto is_whole = [](double cost) { return cost == std::floor(cost); };
  if (!std::ranges::all_of(costs_.of_operators, is_whole)) return percent;
  return costs_.as_percent(std::ceil(percent * costs_.total / 100));
}

std::vector<Recomputation::Point> TradeoffBound::corners() const {
  std::vector<Line> lines = lines_;
  lines.emplace_back();
  auto load = static_cast<double>(least_load_);
  const auto height = [&](const Line& line) { return line.value - (line.price * load); };
  Line current = std::ranges::max(lines, {}, height);
  std::vector<Recomputation::Point> corners;
  for (;;) {
    corners.push_back(
        {static_cast<Bytes>(load), std::max(height(current), 0.0) / units_per_percent});
    std::erase_if(lines, [&](const Line& line) { return line.price >= current.price; });
    if (lines.empty()) return corners;
    const auto meeting = [&](const Line& line) {
      return (current.value - line.value) / (current.price - line.price);
    };
    const Line next = std::ranges::min(lines, {}, meeting);
    load = std::max(load, meeting(next));
    current = next;
  }
}

}  // namespace memplan::recompute
