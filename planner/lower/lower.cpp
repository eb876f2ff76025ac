#include "lower/lower.hpp"

#include <algorithm>
#include <utility>

#include "lower/overwrites.hpp"
#include "lower/stream_lifetimes.hpp"
#include "lower/unshared_boxes.hpp"
#include "model/graph_edits.hpp"
#include "model/problem_data.hpp"

namespace memplan {
namespace {

/// Gives each storage and workspace a buffer, and then joins those that are written in place.
class BlockBuilder {
 public:
  BlockBuilder(const Schedule& schedule, const Assumptions& assumed)
      : schedule_(schedule),
        graph_(schedule.graph),
        storages_(schedule.storages),
        assumed_(assumed),
        has_shapes_(has_slices_or_overlaps(graph_)) {
    const std::vector<Lifetime> own_lifetimes =
        find_lifetimes(graph_, storages_, schedule.order, assumed.input_policy);
    tensors_.lifetimes = including_views(graph_, own_lifetimes);
    add_tensors();
    add_workspaces();
    if (assumed.aliasing == Aliasing::all) {
      possible_ = find_overwrites(schedule, own_lifetimes, assumed.alignment);
    }
  }

  /// Before `join_in_place`.
  [[nodiscard]] OrderBound bound() const {
    OrderBound bound = bound_with_offers(buffers_, offers_for(possible_), assumed_.alignment);
    if (!has_shapes_) return bound;
    const Footprints footprints(schedule_, tensors_, buffers_);
    bound.load = peak_load_of(unshared_boxes(footprints, buffers_, joins()), assumed_.alignment);
    return bound;
  }

  /// Before `join_in_place`.
  [[nodiscard]] std::vector<Join> joins() const {
    return find_joins(schedule_, tensors_, possible_, assumed_.alignment);
  }

  [[nodiscard]] std::size_t in_place_count() const { return possible_.size(); }

  [[nodiscard]] bool has_shrinking_overwrite() const {
    const auto rounded = [&](TensorId id) {
      return align_up(graph_[id].bytes, assumed_.alignment);
    };
    return std::ranges::any_of(possible_, [&](const Overwrite& each) {
      return rounded(each.pair.output) < rounded(storages_.storage(each.pair.input));
    });
  }

  void join_in_place() {
    if (possible_.empty()) return;
    std::vector<Overwrite> safe;
    std::ranges::copy_if(possible_, std::back_inserter(safe), &Overwrite::is_safe);
    const JoinRules rules{.alignment = assumed_.alignment,
                          .is_one_stream = !schedule_.clocks,
                          .may_spread_pins = !schedule_.clocks && !assumed_.shares_arena};
    Blocks blocks = join_blocks(std::move(buffers_), offers_for(safe), rules);
    buffers_ = std::move(blocks.buffers);
    for (std::size_t i = 0; i < safe.size(); ++i) {
      if (blocks.is_taken[i]) tensors_.overwrites.push_back(safe[i].pair);
    }
    for (Slot& slot : tensors_.slots) {
      const Slot block = blocks.slots[slot.buffer];
      slot = {block.buffer, block.offset + slot.offset};
    }
  }

  /// After `join_in_place`.
  [[nodiscard]] Fidelity fidelity() const {
    if (has_shapes_) return Fidelity::loose;
    if (!possible_.empty()) return wastes_nothing() ? Fidelity::same_load : Fidelity::loose;
    return has_optional_views(graph_) ? Fidelity::same_load : Fidelity::exact;
  }

  std::vector<Buffer> take_buffers() { return std::move(buffers_); }
  TensorMap take_tensors() { return std::move(tensors_); }

 private:
  void add_tensors() {
    std::vector<std::uint32_t> buffer_of(graph_.tensors().size());
    buffers_.reserve(buffer_of.size());
    tensors_.placement_of.resize(buffer_of.size());
    for (std::size_t i = 0; i < buffer_of.size(); ++i) {
      const Tensor& tensor = graph_.tensors()[i];
      if (tensor.view_of || tensor.kind == TensorKind::external) continue;
      buffer_of[i] = static_cast<std::uint32_t>(buffers_.size());
      buffers_.push_back({tensor.name, tensors_.lifetimes[i].lower, tensors_.lifetimes[i].upper,
                          tensor.bytes, tensor.alignment, tensor.offset, tensor.line});
    }
    for (std::size_t i = 0; i < buffer_of.size(); ++i) {
      const auto id = id_at<TensorId>(i);
      if (!storages_.in_arena(id)) continue;
      tensors_.placement_of[i] = static_cast<std::uint32_t>(tensors_.slots.size());
      tensors_.slots.push_back({buffer_of[index_of(storages_.storage(id))], storages_.offset(id)});
    }
  }

  void add_workspaces() {
    for (std::size_t position = 0; position < schedule_.order.size(); ++position) {
      const Operator& op = graph_.operators()[schedule_.order[position]];
      if (op.workspace == 0) continue;
      const Time tick = tick_of_step(position);
      tensors_.slots.push_back({static_cast<std::uint32_t>(buffers_.size()), 0});
      buffers_.push_back({.name = workspace_name(op),
                          .lower = tick,
                          .upper = tick + 1,
                          .bytes = op.workspace,
                          .line = op.line});
    }
  }

  [[nodiscard]] std::vector<Nesting> offers_for(std::span<const Overwrite> overwrites) const {
    std::vector<Nesting> offers;
    offers.reserve(overwrites.size());
    for (const auto& [pair, is_safe] : overwrites) {
      offers.push_back({tensors_.slot_of(pair.output).buffer, tensors_.slot_of(pair.input)});
    }
    return offers;
  }

  /// Whether each output that could be written in place is, and takes over all of any storage that
  /// it could.
  [[nodiscard]] bool wastes_nothing() const {
    std::vector<bool> is_in_place(graph_.tensors().size());
    for (const InPlace& pair : tensors_.overwrites) is_in_place[index_of(pair.output)] = true;
    return std::ranges::all_of(possible_, [&](const Overwrite& each) {
      const TensorId output = each.pair.output;
      const TensorId host = storages_.storage(each.pair.input);
      return is_in_place[index_of(output)] && graph_[output].bytes == graph_[host].bytes &&
             tensors_.lifetimes[index_of(host)].upper ==
                 tensors_.lifetimes[index_of(output)].lower + 1;
    });
  }

  const Schedule& schedule_;
  const Graph& graph_;
  const StorageMap& storages_;
  const Assumptions& assumed_;
  bool has_shapes_;

  std::vector<Buffer> buffers_;
  TensorMap tensors_;
  std::vector<Overwrite> possible_;
};

}  // namespace

Lowered lower(const Schedule& schedule, const Assumptions& assumed) {
  BlockBuilder builder(schedule, assumed);
  const OrderBound bound = builder.bound();
  builder.join_in_place();
  const Fidelity fidelity = builder.fidelity();

  TensorMap tensors = builder.take_tensors();
  detail::ProblemData problem{builder.take_buffers(), schedule.graph.name(),
                              schedule.graph.source()};
  problem.streams = find_stream_lifetimes(schedule, problem.buffers, tensors);
  return {std::move(problem).into_problem(),
          std::move(tensors),
          bound,
          fidelity,
          builder.in_place_count(),
          builder.has_shrinking_overwrite()};
}

Apart lower_apart(const Schedule& schedule, const Assumptions& assumed) {
  BlockBuilder builder(schedule, assumed);
  std::vector<Join> joins = builder.joins();
  const OrderBound bound = builder.bound();
  const Problem problem(builder.take_buffers(), schedule.graph.name(), schedule.graph.source());
  return {{problem, builder.take_tensors(), bound, Fidelity::loose}, std::move(joins)};
}

Bytes peak_load_of(const Schedule& schedule, const Assumptions& assumed) {
  BlockBuilder builder(schedule, assumed);
  builder.join_in_place();
  return bound_with_offers(builder.take_buffers(), {}, assumed.alignment).load;
}

OrderBound bound_of(const Schedule& schedule, const Assumptions& assumed) {
  return BlockBuilder(schedule, assumed).bound();
}

}  // namespace memplan
