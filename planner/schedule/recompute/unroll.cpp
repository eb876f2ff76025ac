#include "schedule/recompute/unroll.hpp"

#include "model/graph_edits.hpp"
#include "schedule/storage_map.hpp"

namespace memplan::recompute {

class Unroller {
 public:
  explicit Unroller(UnrolledGraph& result)
      : result_(result),
        original_(result.original_),
        storages_(original_),
        data_(detail::GraphData::of(original_)),
        states_(original_.tensors().size()),
        run_counts_(original_.operators().size()),
        first_runs_(run_counts_.size()) {
    data_.operators.clear();
    data_.origin.unrepeatable.clear();
    for (std::size_t i = 0; i < states_.size(); ++i) states_[i].latest = id_at<TensorId>(i);
    for (std::uint32_t op = 0; op < run_counts_.size(); ++op) {
      for (const TensorId id : original_.operators()[op].outputs) state(id).writer = op;
    }
  }

  Graph unroll(const Order& runs) && {
    for (const std::uint32_t op : runs) run(op);
    for (TensorId& output : data_.outputs) output = latest_instance(output);
    for (Body& body : data_.bodies) body.op = first_runs_[index_of(body.op)];

    // A plan's order names the original's operators, or the model's nodes.
    Origin& origin = data_.origin;
    if (origin.node_count == 0) origin.node_count = static_cast<std::uint32_t>(run_counts_.size());
    origin.node_indices.clear();
    for (const std::uint32_t op : result_.runs_) {
      origin.node_indices.push_back(origin_of(original_).node_of(op));
    }
    return std::move(data_).into_graph();
  }

 private:
  struct TensorState {
    TensorId latest{};
    std::optional<std::uint32_t> writer;
    std::uint32_t instance_count = 0;
    /// For a view: the instance of its storage that `latest` is a view of.
    std::optional<TensorId> storage_instance;
  };

  TensorState& state(TensorId id) { return states_[index_of(id)]; }

  TensorId latest_instance(TensorId id) {
    TensorState& own = state(id);
    if (!original_[id].view_of || own.storage_instance == state(storages_.storage(id)).latest) {
      return own.latest;
    }
    if (own.writer) {
      run(*own.writer);
    } else {
      add_instance(id);
    }
    return own.latest;
  }

  /// The first is the original's own tensor.
  TensorId add_instance(TensorId id) {
    const Tensor& tensor = original_[id];
    TensorState& own = state(id);
    if (++own.instance_count > 1) {
      const std::string name = name_in_rerun(tensor.name, own.instance_count);
      own.latest = add_tensor_like(data_, id, name);
      result_.own_tensor_names_.emplace(name, tensor.name);
    }
    if (tensor.view_of) {
      data_.tensors[index_of(own.latest)].view_of = state(*tensor.view_of).latest;
      own.storage_instance = state(storages_.storage(id)).latest;
    }
    return own.latest;
  }

  void run(std::uint32_t index) {
    const Operator& own = original_.operators()[index];
    Operator op = own;
    // Making one view may make others again, so all are made before any is taken.
    for (const TensorId id : own.inputs) latest_instance(id);
    for (TensorId& id : op.inputs) id = latest_instance(id);
    for (TensorId& id : op.updates) id = latest_instance(id);
    for (TensorId& id : op.outputs) id = add_instance(id);
    for_each_permitted(op, [&](TensorId& id) { id = state(id).latest; });
    // The runs are listed in a runnable order, and that is kept.
    op.after.clear();

    if (++run_counts_[index] == 1) {
      first_runs_[index] = id_at<OperatorId>(data_.operators.size());
    } else {
      op.name = name_in_rerun(own.name, run_counts_[index]);
      if (op.workspace > 0)
        result_.own_tensor_names_.emplace(workspace_name(op), workspace_name(own));
    }
    data_.operators.push_back(std::move(op));
    result_.runs_.push_back(index);
  }

  UnrolledGraph& result_;
  const Graph& original_;
  StorageMap storages_;
  detail::GraphData data_;
  std::vector<TensorState> states_;
  std::vector<std::uint32_t> run_counts_;
  std::vector<OperatorId> first_runs_;
};

UnrolledGraph::UnrolledGraph(const Graph& original, const Order& runs)
    : original_(original), graph_(Unroller(*this).unroll(runs)) {}

void UnrolledGraph::restore_names(PlannedGraph& planned, memplan::Peak& peak) const {
  const auto restore = [&](std::string& name) {
    const auto own = own_tensor_names_.find(name);
    if (own != own_tensor_names_.end()) name = own->second;
  };
  for (Placement& tensor : planned.tensors) restore(tensor.name);
  for (auto& resident : peak.residents) restore(resident.name);
  for (std::size_t position = 0; position < planned.steps.size(); ++position) {
    planned.steps[position].name = original_.operators()[runs_[position]].name;
  }
  if (!peak.operator_name.empty()) {
    peak.operator_name = planned.steps[static_cast<std::size_t>(peak.time)].name;
  }
}

}  // namespace memplan::recompute
