#include "analysis/layout.hpp"

#include <algorithm>
#include <utility>

#include "analysis/overwrites.hpp"

#include "model/graph_data.hpp"

namespace memplan {
namespace {

std::vector<Role> find_roles(const Graph& graph) {
  std::vector<Role> roles(graph.tensors().size(), Role::intermediate);
  for (const TensorId id : graph.inputs()) roles[index_of(id)] = Role::input;
  for (const TensorId id : graph.outputs()) {
    Role& role = roles[index_of(id)];
    role = role == Role::input || role == Role::input_output ? Role::input_output : Role::output;
  }
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (graph.tensors()[i].kind == TensorKind::state) roles[i] = Role::state;
  }
  return roles;
}

class LayoutBuilder {
 public:
  LayoutBuilder(const Graph& graph, const AnalysisOptions& options)
      : graph_(graph),
        options_(options),
        storages_(graph),
        order_(runnable_order(graph, find_dependencies(graph, storages_))),
        lifetimes_(find_lifetimes(graph, storages_, order_, options.input_policy)),
        placement_of_(graph.tensors().size()) {}

  Layout build() {
    planned_ = {.name = graph_.name(),

                .dims = graph_.dims(),
                .order = order_};
    add_tensors();
    link_views();
    for (std::size_t step = 0; step < order_.size(); ++step) add_step(step);
    Problem problem(join_in_place(), graph_.name(), graph_.source());
    return {std::move(problem), std::move(planned_), std::move(slots_)};
  }

 private:
  std::uint32_t add_placement(const Tensor& tensor, Lifetime life, Role role) {
    const auto steps = static_cast<Time>(order_.size());
    const auto position = [&](Time tick) {
      return std::clamp<Time>(tick - tick_of_step(0), 0, steps);
    };
    planned_.tensors.push_back({.name = tensor.name,
                                .bytes = tensor.bytes,
                                .lower = position(life.lower),
                                .upper = position(life.upper),
                                .role = role});
    slots_.push_back({static_cast<std::uint32_t>(buffers_.size()), 0});
    if (!tensor.view_of) {
      buffers_.push_back({tensor.name, life.lower, life.upper, tensor.bytes, tensor.alignment,
                          tensor.offset, tensor.line});
    }
    return static_cast<std::uint32_t>(planned_.tensors.size() - 1);
  }

  void add_tensors() {
    const std::vector<Lifetime> lifetimes = including_views(graph_, lifetimes_);
    const std::vector<Role> roles = find_roles(graph_);
    for (std::size_t i = 0; i < graph_.tensors().size(); ++i) {
      const Tensor& tensor = graph_.tensors()[i];
      if (storages_.in_arena(id_at<TensorId>(i))) {
        placement_of_[i] = add_placement(tensor, lifetimes[i], roles[i]);
      } else if (!tensor.view_of) {
        planned_.external_bytes += tensor.bytes;
      }
    }
  }

  void link_views() {
    for (std::size_t i = 0; i < graph_.tensors().size(); ++i) {
      const auto view = id_at<TensorId>(i);
      const std::optional<TensorId> base = graph_[view].view_of;
      if (!base || !storages_.in_arena(view)) continue;
      mark_alias(view, AliasKind::view, *base);
      slots_[placement_of(view)] = {slot_of(storages_.storage(view)).buffer,
                                    storages_.offset(view)};
    }
  }

  void add_step(std::size_t position) {
    const Operator& op = graph_.operators()[order_[position]];
    Step step{op.name, op.type, placements_of(op.inputs), placements_of(op.outputs),
              placements_of(op.updates)};
    if (op.workspace > 0) {
      const Tensor scratch{.name = workspace_name(op), .bytes = op.workspace, .line = op.line};
      const Time tick = tick_of_step(position);
      step.outputs.push_back(add_placement(scratch, {tick, tick + 1}, Role::workspace));
    }
    planned_.steps.push_back(std::move(step));
  }

  std::vector<Buffer> join_in_place() {
    if (options_.aliasing != Aliasing::all) return std::move(buffers_);
    const std::vector<InPlace> safe =
        find_safe_overwrites(graph_, storages_, order_, lifetimes_, options_.alignment);
    std::vector<Nesting> offers;
    offers.reserve(safe.size());
    for (const InPlace& pair : safe) {
      offers.push_back({slot_of(pair.output).buffer, slot_of(pair.input)});
    }

    Blocks blocks = join_blocks(std::move(buffers_), offers, options_.alignment);
    for (std::size_t i = 0; i < safe.size(); ++i) {
      if (blocks.is_taken[i]) mark_alias(safe[i].output, AliasKind::in_place, safe[i].input);
    }
    for (Slot& slot : slots_) {
      const Slot block = blocks.slots[slot.buffer];
      slot = {block.buffer, block.offset + slot.offset};
    }
    return std::move(blocks.buffers);
  }

  void mark_alias(TensorId id, AliasKind kind, TensorId other) {
    Placement& placement = planned_.tensors[placement_of(id)];
    placement.alias = kind;
    placement.alias_of = placement_of(other);
  }

  [[nodiscard]] std::uint32_t placement_of(TensorId id) const {
    return placement_of_[index_of(id)];
  }
  [[nodiscard]] Slot slot_of(TensorId id) const { return slots_[placement_of(id)]; }

  [[nodiscard]] std::vector<std::uint32_t> placements_of(std::span<const TensorId> ids) const {
    std::vector<std::uint32_t> placements;
    for (const TensorId id : ids) {
      if (storages_.in_arena(id)) placements.push_back(placement_of(id));
    }
    return placements;
  }

  const Graph& graph_;
  const AnalysisOptions& options_;
  const StorageMap storages_;
  const Order order_;
  const std::vector<Lifetime> lifetimes_;

  /// For the tensors in the arena.
  std::vector<std::uint32_t> placement_of_;
  PlannedGraph planned_;
  std::vector<Buffer> buffers_;
  std::vector<Slot> slots_;
};

}  // namespace

Layout analyse(const Graph& graph, const AnalysisOptions& options) {
  require_one_stream(graph);
  return LayoutBuilder(graph, options).build();
}

}  // namespace memplan
