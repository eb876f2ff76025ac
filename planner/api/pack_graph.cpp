#include "api/pack_graph.hpp"

#include <algorithm>

#include "analysis/min_peak/min_peak.hpp"
#include "api/peak.hpp"
#include "api/planning.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/messages.hpp"

namespace memplan {
namespace {

/// Makes the plan speak of the model's own nodes.
void relate_to_source(const Graph& graph, PlannedGraph& planned) {
  planned.fingerprint = fingerprint(graph);
  if (const std::optional<Import>& import = detail::GraphData::of(graph).import) {
    for (std::uint32_t& index : planned.order) index = import->node_indices[index];
    planned.dynamic = import->dynamic;
  }
}

bool is_listed_order(const Graph& graph, const Order& order) {
  const std::optional<Import>& import = detail::GraphData::of(graph).import;
  return std::ranges::is_sorted(import ? import->node_indices : order);
}

/// One graph, ready to be packed in any order.
class GraphPacker {
 public:
  GraphPacker(const Graph& graph, const PlanOptions& options, const AnalysisOptions& assumed,
              const Packer& packer, const StateHomes* homes)
      : graph_(graph),
        assumed_(assumed),
        packer_(packer),
        homes_(homes),
        flat_(plan_bodies(graph, options, assumed, packer.search)),
        aliased_(with_aliasing(flat_.graph, assumed.aliasing)) {}

  [[nodiscard]] PackedGraph pack(const Order& order) const { return pack(order, packer_); }

  /// The given order wins a tie, so nothing is reordered for no gain.
  [[nodiscard]] PackedGraph pack_in_best_order(const Order& given) const {
    std::optional<Bytes> given_bound = try_to_bound(given);
    const Order chosen = choose_order(given, given_bound.has_value());
    std::optional<PackedGraph> best = chosen == given ? std::nullopt : try_to_pack(chosen, packer_);
    if (!best) {
      // If this fails too, the fault is the user's to see.
      PackedGraph as_given = pack(given);
      as_given.given_order_bound = as_given.packed.lower_bound;
      return as_given;
    }

    const bool given_may_win =
        given_bound && best->packed.arena.value_or(best->packed.lower_bound) >= *given_bound;
    std::optional<PackedGraph> as_given =
        given_may_win ? try_to_pack(given, packer_) : std::nullopt;
    if (as_given) {
      given_bound = as_given->packed.lower_bound;
      if (rank(*as_given) <= rank(*best)) best = std::move(as_given);
    }
    best->given_order_bound = given_bound;
    return *std::move(best);
  }

 private:
  static std::pair<Bytes, Bytes> rank(const PackedGraph& result) {
    return {result.packed.arena.value_or(max_bytes),
            result.packed.arena ? 0 : result.packed.lower_bound};
  }

  /// Asking whether an order's pins collide is slow, so that is done only if the given one's do.
  [[nodiscard]] Order choose_order(const Order& given, bool can_pack_given) const {
    const SearchOptions& search = packer_.search;
    const auto may_go_on = [&] { return !search.on_progress || search.on_progress(0, 0); };
    const OrderFilter can_pack = [&](const Order& order) {
      return try_to_bound(order).has_value();
    };
    return min_peak_order(aliased_, given, assumed_, search.effort, may_go_on,
                          can_pack_given ? nullptr : can_pack);
  }

  [[nodiscard]] std::optional<Bytes> try_to_bound(const Order& order) const {
    // With no room at all, packing stops at the bound.
    Packer no_room = packer_;
    no_room.search.capacity = 0;
    const std::optional<PackedGraph> result = try_to_pack(order, no_room);
    return result ? std::optional(result->packed.lower_bound) : std::nullopt;
  }

  /// Two pins may collide in one order and not in another.
  [[nodiscard]] std::optional<PackedGraph> try_to_pack(const Order& order,
                                                       const Packer& packer) const {
    try {
      return pack(order, packer);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] PackedGraph pack(const Order& order, const Packer& packer) const {
    Layout layout = analyse(aliased_, order, assumed_);
    Bytes bound_cap = layout.needed_peak.value_or(max_bytes);
    if (!flat_.is_tight) bound_cap = std::min(bound_cap, bound_in_order(graph_, order, assumed_));
    Packed packed = homes_ != nullptr
                        ? homes_->pack(graph_, layout, packer, bound_cap)
                        : pack_problem(layout.problem, layout.streams, packer, bound_cap);
    describe_peak(layout, packed.peak);
    if (packed.arena) {
      for (std::size_t i = 0; i < layout.slots.size(); ++i) {
        layout.planned.tensors[i].offset =
            packed.offsets[layout.slots[i].buffer] + layout.slots[i].offset;
      }
      add_inner_tensors(flat_, layout.planned);
      relate_to_source(graph_, layout.planned);
    }
    packed.offsets = {};
    return {std::move(packed), std::move(layout.planned)};
  }

  const Graph& graph_;
  const AnalysisOptions& assumed_;
  const Packer& packer_;
  const StateHomes* homes_;
  FlatGraph flat_;
  Graph aliased_;
};

}  // namespace

PackedGraph pack_graph(const Graph& graph, const PlanOptions& options,
                       const AnalysisOptions& assumed, const Packer& packer,
                       const StateHomes* homes) {
  note_dynamic_tensors(graph, options.on_note);
  const Order given = given_order(graph);
  const GraphPacker graph_packer(graph, options, assumed, packer, homes);
  if (options.order == OrderPolicy::min_peak) return graph_packer.pack_in_best_order(given);
  if (options.on_note && !is_listed_order(graph, given)) {
    options.on_note(located({graph.source()},
                            "the operators are not listed in a runnable order, so they were "
                            "sorted; run them in the plan's order"));
  }
  return graph_packer.pack(given);
}

}  // namespace memplan
