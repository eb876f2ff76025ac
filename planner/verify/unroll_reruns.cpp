// A repeatable operator that reads the right values writes the right values. So the only way for a
// value to go wrong is an update: each use must see the same one as in the graph's own list. An
// instance that is made again has seen none.

#include "verify/unroll_reruns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/costs.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/single_runs.hpp"
#include "verify/order_check.hpp"
#include "verify/placements.hpp"
#include "verify/view_roots.hpp"

namespace memplan {
namespace {

/// Another tool may give its extra cost to two places.
constexpr double rounding_of_claims = 0.005;

class RerunUnroller {
 public:
  RerunUnroller(const Graph& graph, const PlannedGraph& planned)
      : graph_(graph),
        storages_(find_storages(graph.tensors())),
        data_(detail::GraphData::of(graph)),
        planned_(planned),
        run_counts_(graph.operators().size()),
        first_runs_(run_counts_.size()) {
    planned_.fingerprint.clear();
    data_.operators.clear();
    data_.origin.node_count = 0;
    data_.origin.node_indices.clear();
    data_.origin.unrepeatable.clear();
    add_instances();
    for (std::uint32_t index = 0; index < instances_.size(); ++index) set_base(index, {});
    const auto operators = operator_at_each_position(graph, planned.order);
    for (std::uint32_t position = 0; position < operators.size(); ++position) {
      planned_.order[position] = position;
      add_run(operators[position], planned_.steps[position]);
    }
    for (Body& body : data_.bodies) body.op = first_runs_[index_of(body.op)];
  }

  [[nodiscard]] const detail::GraphData& graph() const { return data_; }
  [[nodiscard]] const PlannedGraph& planned() const { return planned_; }

 private:
  struct Instance {
    TensorId original{};
    TensorId own{};
  };

  /// Any other tensor that is placed twice keeps its one name, and is reported for that.
  void add_instances() {
    std::unordered_map<std::string_view, TensorId> ids;
    for (std::size_t i = 0; i < storages_.size(); ++i)
      ids.emplace(graph_.tensors()[i].name, id_at<TensorId>(i));
    std::vector<bool> is_given(storages_.size());
    for (const TensorId id : graph_.inputs()) is_given[index_of(id)] = true;

    std::vector<std::size_t> counts(storages_.size());
    for (Placement& tensor : planned_.tensors) {
      const auto found = ids.find(tensor.name);
      std::optional<Instance>& instance = instances_.emplace_back();
      if (found == ids.end()) continue;
      const TensorId id = found->second;
      instance = {id, id};
      if (++counts[index_of(id)] == 1 || is_given[index_of(id)] ||
          graph_[id].kind != TensorKind::transient)
        continue;
      tensor.name = name_in_rerun(tensor.name, counts[index_of(id)]);
      instance->own = add_tensor_like(data_, id, tensor.name);
      if (tensor.role == Role::output) std::ranges::replace(data_.outputs, id, instance->own);
    }
  }

  /// Any instance of the base will do, since the view's bytes are then held to that one's.
  void set_base(std::uint32_t view, std::span<const std::uint32_t> inputs) {
    const std::optional<Instance>& instance = instances_[view];
    if (!instance) return;
    const Placement& placed = planned_.tensors[view];
    if (const std::optional<TensorId> base = graph_[instance->original].view_of) {
      const std::span<const std::uint32_t> named(&placed.alias_of, 1);
      data_.tensors[index_of(instance->own)].view_of =
          instance_among(placed.alias == AliasKind::view ? named : inputs, *base);
    }
  }

  /// Without one it is the tensor itself, and the step is reported for what it lists.
  [[nodiscard]] TensorId instance_among(std::span<const std::uint32_t> listed, TensorId id) const {
    for (const std::uint32_t index : listed) {
      const std::optional<Instance>& instance = instances_[index];
      if (instance && instance->original == id) return instance->own;
    }
    return id;
  }

  void add_run(std::optional<std::uint32_t> index, Step& step) {
    const auto id = id_at<OperatorId>(data_.operators.size());
    if (!index) {
      // A node that only makes constants touches nothing in the arena.
      step.name = name_in_rerun("constant", index_of(id));
      data_.operators.push_back({.name = step.name, .type = step.type});
      return;
    }
    Operator& op = data_.operators.emplace_back(graph_.operators()[*index]);
    if (++run_counts_[*index] == 1) {
      first_runs_[*index] = id;
    } else {
      make_rerun(op, run_counts_[*index], step);
    }
    op.after.clear();
    for (const std::uint32_t output : step.outputs) set_base(output, step.inputs);
    for (TensorId& each : op.inputs) each = instance_among(step.inputs, each);
    for (TensorId& each : op.updates) each = instance_among(step.updates, each);
    for (TensorId& each : op.outputs) each = instance_among(step.outputs, each);
    for_each_permitted(op, [&](TensorId& each) {
      const TensorId output = instance_among(step.outputs, each);
      each = output != each ? output : instance_among(step.inputs, each);
    });
  }

  void make_rerun(Operator& op, std::size_t number, Step& step) {
    const std::string first_name = op.name;
    const std::string first_workspace = workspace_name(op);
    op.name = name_in_rerun(op.name, number);
    if (step.name == first_name) step.name = op.name;
    if (!step.outputs.empty() && planned_.tensors[step.outputs.back()].name == first_workspace) {
      planned_.tensors[step.outputs.back()].name = workspace_name(op);
    }
    // A view of the caller's memory has no instances.
    const auto is_outside = [&](TensorId id) {
      return graph_.tensors()[storages_[index_of(id)]].kind == TensorKind::external;
    };
    std::erase_if(op.outputs, is_outside);
    std::erase_if(op.in_place, [&](InPlace pair) { return is_outside(pair.output); });
    drop_slices_and_overlaps(op, is_outside);
  }

  const Graph& graph_;
  std::vector<std::size_t> storages_;
  detail::GraphData data_;
  PlannedGraph planned_;
  /// For each of the plan's tensors that the graph has.
  std::vector<std::optional<Instance>> instances_;
  // By the original's operators.
  std::vector<std::size_t> run_counts_;
  std::vector<OperatorId> first_runs_;
};

/// Follows a list of operators, and knows whose update each storage has seen last.
class UpdateTracker {
 public:
  explicit UpdateTracker(std::span<const Tensor> tensors)
      : storages_(find_storages(tensors)), last_(tensors.size()) {}

  /// What each of those tensors has seen. Null is no update.
  [[nodiscard]] std::vector<const Operator*> seen_by(std::span<const TensorId> ids) const {
    std::vector<const Operator*> seen;
    for (const TensorId id : ids) seen.push_back(last_[storages_[index_of(id)]]);
    return seen;
  }

  void update(std::span<const TensorId> ids, const Operator& by) {
    for (const TensorId id : ids) last_[storages_[index_of(id)]] = &by;
  }

 private:
  std::vector<std::size_t> storages_;
  std::vector<const Operator*> last_;
};

void check_updates_seen(const Graph& graph, const Graph& unrolled,
                        std::span<const std::optional<std::uint32_t>> operators,
                        Findings& findings) {
  using Seen = std::vector<const Operator*>;
  const auto compare = [&](const Seen& wanted, const Seen& got, std::span<const TensorId> ids,
                           std::string_view user) {
    const auto [want, have] = std::ranges::mismatch(wanted, got);
    if (want == wanted.end()) return;
    const std::string& name = graph[ids[static_cast<std::size_t>(want - wanted.begin())]].name;
    const bool is_late = std::less<>()(*want, *have);
    findings.add(
        Code::wrong_rerun, {name},
        is_late
            ? fmt::format(
                  "{} uses {} after {} has updated it, so it reads other values than in the graph",
                  user, quote(name), quote((*have)->name))
            : fmt::format("{} uses an instance of {} that lacks the update by {}", user,
                          quote(name), quote((*want)->name)));
  };

  UpdateTracker listed(graph.tensors());
  std::vector<std::pair<Seen, Seen>> wanted;
  for (const Operator& op : graph.operators()) {
    wanted.emplace_back(listed.seen_by(op.inputs), listed.seen_by(op.updates));
    listed.update(op.updates, op);
  }
  UpdateTracker planned(unrolled.tensors());
  for (std::size_t position = 0; position < operators.size(); ++position) {
    const std::optional<std::uint32_t> index = operators[position];
    if (!index) continue;
    const Operator& op = graph.operators()[*index];
    const Operator& run = unrolled.operators()[position];
    const std::string user = "operator " + quote(run.name);
    compare(wanted[*index].first, planned.seen_by(run.inputs), op.inputs, user);
    compare(wanted[*index].second, planned.seen_by(run.updates), op.updates, user);
    planned.update(run.updates, op);
  }
  compare(listed.seen_by(graph.outputs()), planned.seen_by(unrolled.outputs()), graph.outputs(),
          "the caller");
}

void check_runs(const Graph& graph, const Plan& plan, Findings& findings) {
  const std::vector<std::uint32_t> runs = operators_in_order(graph, plan.graphs().front().order);
  const std::vector<bool> is_rerun = find_reruns(runs);
  std::vector<std::uint32_t> first_runs;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (is_rerun.empty() || !is_rerun[i]) first_runs.push_back(runs[i]);
  }
  if (!check_order(graph, find_storages(graph.tensors()), first_runs, findings)) return;

  const std::vector<std::string_view> reasons = reasons_to_run_once(graph);
  for (std::size_t i = 0; i < is_rerun.size(); ++i) {
    if (!is_rerun[i] || reasons[runs[i]].empty()) continue;
    findings.add(Code::wrong_rerun, {},
                 fmt::format("operator {} runs again, but may run only once, as {}",
                             quote(graph.operators()[runs[i]].name), reasons[runs[i]]));
  }
  if (const auto& claim = plan.recomputation()) {
    const Costs costs = costs_of(graph);
    const double cost = costs.as_percent(costs.of_reruns(runs));
    if (cost <= claim->extra_cost_percent + rounding_of_claims) return;
    findings.add(
        Code::false_claim, {},
        fmt::format("the reruns add {:.2f}% to the graph's costs, but the plan says {:.2f}%", cost,
                    claim->extra_cost_percent));
  }
}

}  // namespace

std::optional<Unrolled> unroll_reruns(const Graph& graph, const Plan& plan, Findings& findings) {
  const PlannedGraph& planned = plan.graphs().front();
  if (is_stale(planned, fingerprint(graph))) findings.set_stale();
  const auto is_on_another_stream = [&](const Operator& op) {
    return op.stream != graph.operators().front().stream;
  };
  if (!graph.ties().empty() || !planned.copies.empty() ||
      std::ranges::any_of(graph.operators(), is_on_another_stream)) {
    findings.add(Code::wrong_rerun, {},
                 "operators run again, which no plan with ties or several streams may do");
  }
  check_runs(graph, plan, findings);
  if (!findings.is_clean()) return std::nullopt;

  const RerunUnroller unroller(graph, planned);
  std::optional<Unrolled> unrolled =
      make_unrolled(unroller.graph(), unroller.planned(), plan, findings);
  if (unrolled)
    check_updates_seen(graph, unrolled->graph, operator_at_each_position(graph, planned.order),
                       findings);
  return findings.is_clean() ? unrolled : std::nullopt;
}

}  // namespace memplan
