#include "schedule/recompute/program.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "schedule/dependencies.hpp"

namespace memplan::recompute {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Making a view again must stay cheap, however the views of a graph are chained.
constexpr std::size_t most_sources_of_a_view = 16;
constexpr std::size_t deepest_view = 64;

void remove_repeats(Indices& indices) {
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

void append(const Indices& more, Indices& all) { all.insert(all.end(), more.begin(), more.end()); }

/// Sums of such numbers are exact, so a move that is taken back leaves no trace.
double on_grid(double percent) { return std::floor(percent * 0x1p32) * 0x1p-32; }

class ProgramBuilder {
 public:
  ProgramBuilder(const Graph& graph, const Assumptions& assumed,
                 std::span<const std::string_view> reasons)
      : graph_(graph),
        assumed_(assumed),
        reasons_(reasons),
        storages_(graph),
        names_(graph.tensors().size()),
        tasks_of_(graph.operators().size()) {}

  Program build(const Order& order, OrderPolicy policy, const Costs& costs) {
    program_.is_order_fixed = policy == OrderPolicy::given;
    add_stores();
    describe_names();
    find_awaited();
    const std::vector<Indices> dependencies = dependencies_by_operator();
    for (const std::uint32_t op : order) {
      Task task{.op = op, .cost = on_grid(costs.as_percent(costs.of_operators[op]))};
      for (const std::uint32_t other : dependencies[op])
        append(tasks_of_[other], task.predecessors);
      remove_repeats(task.predecessors);
      add_operator(std::move(task));
    }
    keep_results();
    add_deadlines();
    for (const std::uint32_t store : made_once_) {
      const std::uint32_t writer = program_.stores[store].writer;
      if (writer != none) program_.tasks[writer].may_rerun = false;
    }
    return std::move(program_);
  }

 private:
  /// What is known of a tensor.
  struct Name {
    /// If it is a storage with bytes in the arena.
    std::uint32_t store = none;
    std::uint32_t writer = none;
    bool is_needed = false;
    /// If it is a storage.
    bool is_updated = false;
    /// If it is a view that can be made again: the stores that this would read.
    Indices sources = {};
    std::size_t depth = 0;
  };

  [[nodiscard]] Name& name(TensorId id) { return names_[index_of(id)]; }
  [[nodiscard]] Name& storage_of(TensorId id) { return name(storages_.storage(id)); }

  [[nodiscard]] std::int64_t rounded(Bytes bytes) const {
    return static_cast<std::int64_t>(align_up(bytes, assumed_.alignment));
  }

  void add_stores() {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const Tensor& tensor = graph_.tensors()[i];
      if (tensor.view_of || tensor.kind == TensorKind::external) continue;
      names_[i].store = static_cast<std::uint32_t>(program_.stores.size());
      program_.stores.push_back({rounded(tensor.bytes), none, tensor.kind == TensorKind::state});
    }
  }

  void describe_names() {
    for (std::uint32_t i = 0; i < graph_.operators().size(); ++i) {
      const Operator& op = graph_.operators()[i];
      for (const TensorId id : op.inputs) name(id).is_needed = true;
      for (const TensorId id : op.outputs) name(id).writer = i;
      for (const TensorId id : op.updates) storage_of(id).is_updated = true;
    }
    for (const TensorId id : graph_.outputs()) name(id).is_needed = true;
    for (const Tensor& tensor : graph_.tensors()) {
      const Name& own = names_[static_cast<std::size_t>(&tensor - graph_.tensors().data())];
      const bool follows_no_operator =
          tensor.view_of && own.writer == none && graph_[*tensor.view_of].view_of;
      if (follows_no_operator) make_once(*tensor.view_of);
    }
  }

  void make_once(TensorId id) {
    if (storage_of(id).store != none) made_once_.push_back(storage_of(id).store);
  }

  [[nodiscard]] std::vector<Indices> dependencies_by_operator() const {
    std::vector<Indices> dependencies(graph_.operators().size());
    for (const auto [before, after] : find_dependencies(graph_, storages_)) {
      dependencies[after].push_back(before);
    }
    return dependencies;
  }

  /// The operators that others wait for, and not only for their results.
  void find_awaited() {
    for (const Operator& op : graph_.operators()) {
      std::set<std::uint32_t> writers;
      if (!op.after.empty()) {
        for (const TensorId id : op.inputs) writers.insert(name(id).writer);
      }
      for (const OperatorId other : op.after) {
        if (!writers.contains(index_of(other))) awaited_.insert(index_of(other));
      }
    }
  }

  [[nodiscard]] Indices stores_behind(std::span<const TensorId> ids) {
    Indices stores;
    for (const TensorId id : ids) {
      if (storage_of(id).store != none) stores.push_back(storage_of(id).store);
      append(name(id).sources, stores);
    }
    remove_repeats(stores);
    return stores;
  }

  /// Whether it only makes views, and can do so at any time for any instance of their storages.
  [[nodiscard]] bool can_remake_views(std::uint32_t index) {
    const Operator& op = graph_.operators()[index];
    const auto is_plain_view = [&](TensorId id) {
      const std::optional<TensorId> base = graph_[id].view_of;
      return base && (!graph_[*base].view_of || std::ranges::count(op.inputs, *base) > 0);
    };
    const auto is_steady = [&](TensorId id) {
      return !storage_of(id).is_updated && name(id).depth < deepest_view;
    };
    return reasons_[index].empty() && op.workspace == 0 && !op.outputs.empty() &&
           op.inputs.size() <= most_sources_of_a_view &&
           std::ranges::all_of(op.inputs, is_steady) &&
           std::ranges::all_of(op.outputs, is_plain_view);
  }

  void add_operator(Task task) {
    const Operator& op = graph_.operators()[task.op];
    Indices read = stores_behind(op.inputs);
    const bool remakes = read.size() <= most_sources_of_a_view && can_remake_views(task.op);
    std::size_t depth = 0;
    for (const TensorId id : op.inputs) depth = std::max(depth, name(id).depth + 1);
    for (const TensorId id : op.outputs) {
      if (remakes) {
        name(id).sources = read;
        name(id).depth = depth;
      } else if (graph_[id].view_of) {
        make_once(id);
      }
    }
    const auto is_needed = [&](TensorId id) { return name(id).is_needed; };
    if (remakes && !program_.is_order_fixed && !awaited_.contains(task.op) &&
        std::ranges::any_of(op.outputs, is_needed)) {
      tasks_of_[task.op] = std::move(task.predecessors);
      return;
    }
    append(stores_behind(op.updates), read);
    remove_repeats(read);
    for (const std::uint32_t store : read) task.reads.push_back({store});
    add_task(std::move(task), op);
  }

  void add_task(Task task, const Operator& op) {
    const auto index = static_cast<std::uint32_t>(program_.tasks.size());
    bool makes_views = false;
    for (const TensorId id : op.outputs) {
      makes_views = makes_views || graph_[id].view_of;
      if (name(id).store == none) continue;
      task.writes.push_back(name(id).store);
      program_.stores[name(id).store].writer = index;
    }
    task.may_rerun = reasons_[task.op].empty() && !makes_views && !task.writes.empty();
    task.workspace = rounded(op.workspace);
    if (assumed_.aliasing == Aliasing::all) permit_overwrite(op, task);
    for (const std::uint32_t other : task.predecessors) {
      program_.tasks[other].successors.push_back(index);
    }
    tasks_of_[task.op] = {index};
    program_.tasks.push_back(std::move(task));
  }

  /// The first permission that the lowering is sure to take, if its input ends there.
  void permit_overwrite(const Operator& op, Task& task) {
    for (const InPlace pair : op.in_place) {
      const TensorId host = storages_.storage(pair.input);
      if (!fits_in_place(graph_, storages_, pair, assumed_.alignment) || name(host).is_updated ||
          rounded(graph_[pair.output].bytes) != rounded(graph_[host].bytes)) {
        continue;
      }
      const auto read = std::ranges::find(task.reads, name(host).store, &Read::store);
      if (read != task.reads.end()) read->may_overwrite = true;
      return;
    }
  }

  void keep_results() {
    Indices kept = stores_behind(graph_.outputs());
    if (assumed_.input_policy == InputPolicy::keep) append(stores_behind(graph_.inputs()), kept);
    for (const std::uint32_t store : kept) program_.stores[store].is_kept = true;
  }

  /// Each use of a storage lies between the same two updates of it as in the graph's own list.
  void add_deadlines() {
    Indices next_update(names_.size(), none);
    const auto next_update_of = [&](TensorId id) -> std::uint32_t& {
      return next_update[index_of(storages_.storage(id))];
    };
    for (const std::size_t index :
         std::views::iota(std::size_t{0}, tasks_of_.size()) | std::views::reverse) {
      const Operator& op = graph_.operators()[index];
      for (const TensorId id : op.inputs) add_deadline(index, next_update_of(id));
      for (const TensorId id : op.updates) next_update_of(id) = tasks_of_[index].front();
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (names_[i].writer != none) add_deadline(names_[i].writer, next_update[i]);
    }
  }

  /// Only a task can use what is updated.
  void add_deadline(std::size_t op, std::uint32_t update) {
    if (update == none) return;
    const std::uint32_t task = tasks_of_[op].front();
    if (!program_.tasks[task].may_rerun) return;
    program_.tasks[task].deadlines.push_back(update);
    program_.tasks[update].guarded.push_back(task);
  }

  const Graph& graph_;
  const Assumptions& assumed_;
  std::span<const std::string_view> reasons_;
  StorageMap storages_;
  std::vector<Name> names_;
  /// For each operator, its task or, if it is none, the tasks that it waits for.
  std::vector<Indices> tasks_of_;
  std::set<std::size_t> awaited_;
  /// Stores that must keep their first instance.
  Indices made_once_;
  Program program_;
};

}  // namespace

Program make_program(const Graph& graph, const Order& order, OrderPolicy policy,
                     const Assumptions& assumed, const Costs& costs,
                     std::span<const std::string_view> reasons) {
  return ProgramBuilder(graph, assumed, reasons).build(order, policy, costs);
}

}  // namespace memplan::recompute
