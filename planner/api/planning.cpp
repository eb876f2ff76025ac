#include "api/planning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/min_peak/min_peak.hpp"
#include "api/peak.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/messages.hpp"

namespace memplan {
namespace {

AnalysisOptions for_bodies(AnalysisOptions assumed) {
  assumed.input_policy = InputPolicy::keep;
  return assumed;
}

Bytes bound_in_order(const Graph& graph, const Order& order, const AnalysisOptions& assumed) {
  const Graph flat = flatten_at_bounds(
      graph, [&](const Graph& body) { return lower_bound_of(body, for_bodies(assumed)); });
  const Problem problem = analyse_lifetimes(with_aliasing(flat, assumed.aliasing), order, assumed);
  return make_instance(problem, assumed.alignment).lower_bound;
}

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
    // With no room at all, packing stops at the bound.
    Packer no_room = packer_;
    no_room.search.capacity = 0;
    Bytes given_bound = pack(given, no_room).packed.lower_bound;

    const SearchOptions& search = packer_.search;
    const auto may_go_on = [&] { return !search.on_progress || search.on_progress(0, 0); };
    const Order chosen = min_peak_order(aliased_, given, assumed_, search.effort, may_go_on);
    std::optional<PackedGraph> best = chosen == given ? std::nullopt : try_to_pack(chosen);
    if (!best || best->packed.arena.value_or(best->packed.lower_bound) >= given_bound) {
      PackedGraph as_given = pack(given);
      given_bound = as_given.packed.lower_bound;
      if (!best || rank(as_given) <= rank(*best)) best = std::move(as_given);
    }
    best->given_order_bound = given_bound;
    return *std::move(best);
  }

 private:
  static std::pair<Bytes, Bytes> rank(const PackedGraph& result) {
    return {result.packed.arena.value_or(max_bytes),
            result.packed.arena ? 0 : result.packed.lower_bound};
  }

  /// The given order has passed every check, so all that can fail is that two pins now meet.
  [[nodiscard]] std::optional<PackedGraph> try_to_pack(const Order& order) const {
    try {
      return pack(order);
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

AnalysisOptions assumptions_for(std::span<const Graph> graphs, const PlanOptions& options) {
  PlanningDefaults safest{
      .alignment = 1, .aliasing = Aliasing::all, .input_policy = InputPolicy::reuse};
  for (const Graph& graph : graphs) {
    const PlanningDefaults& own = detail::GraphData::of(graph).defaults;
    safest.alignment = std::max(safest.alignment, own.alignment);
    if (own.aliasing != Aliasing::all) safest.aliasing = own.aliasing;
    if (own.input_policy == InputPolicy::keep) safest.input_policy = InputPolicy::keep;
  }
  return {.alignment = checked_alignment(options.alignment.value_or(safest.alignment)),
          .aliasing = options.aliasing.value_or(safest.aliasing),
          .input_policy = options.input_policy.value_or(safest.input_policy),
          .shares_arena = graphs.size() > 1};
}

FlatGraph plan_bodies(const Graph& graph, const PlanOptions& options,
                      const AnalysisOptions& assumed, const SearchOptions& search) {
  // A workspace is what a body uses. An allocator's reserve would be rounded up a second time.
  const bool keeps_blocks = find_strategy(options.strategy).buckets == Buckets::in_order &&
                            options.strategy != "no-reuse";
  // One body must not use up the whole time limit, so each has the effort, within that limit.
  const PlanOptions inner{.strategy = keeps_blocks ? "first-fit" : options.strategy,
                          .alignment = assumed.alignment,
                          .aliasing = assumed.aliasing,
                          .input_policy = for_bodies(assumed).input_policy,
                          .effort = options.effort,
                          .threads = options.threads,
                          .seed = options.seed,
                          .on_progress = [&](const Progress& progress) {
                            return search.go_on(progress.best_arena, progress.lower_bound);
                          }};
  // With no capacity there is always a plan.
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  return flatten(graph, [&](const Graph& body) { return *plan(body, inner).plan; });
}

Bytes lower_bound_of(const Graph& graph, const AnalysisOptions& assumed) {
  return bound_in_order(graph, given_order(graph), assumed);
}

void note_dynamic_tensors(const Graph& graph, const NoteHandler& on_note) {
  const std::optional<Import>& import = detail::GraphData::of(graph).import;
  if (!on_note || !import || import->dynamic.empty()) return;
  on_note(located(
      {graph.source()},
      fmt::format("warning: the arena leaves out {} whose size depends on data, from {} on. "
                  "The plan lists them under 'dynamic'; --shape gives one a fixed size",
                  counted(import->dynamic.size(), "tensor"), quote(import->dynamic.front()))));
}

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
