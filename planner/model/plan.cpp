#include "memplan/plan.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <unordered_set>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "model/plan_data.hpp"
#include "model/spellings.hpp"

namespace memplan {

struct Plan::Shared {
  detail::PlanData data;
  // Built on the first `find`: most plans are only written out.
  mutable std::once_flag indexed;
  mutable std::deque<NameIndex> names;
};

detail::PlanData::operator Plan() && {
  auto shared = std::make_shared<Plan::Shared>();
  shared->data = std::move(*this);
  return Plan(std::move(shared));
}

const detail::PlanData& detail::PlanData::of(const Plan& plan) { return plan.shared_->data; }

Plan detail::PlanData::with_only(PlannedGraph graph, StoredGraph as_stored) const {
  PlanData data{.arena_bytes = arena_bytes,
                .lower_bound = lower_bound,
                .alignment = alignment,
                .base_alignment = base_alignment,
                .aliasing = aliasing,
                .input_policy = input_policy,
                .recomputation = recomputation,
                .memories = memories,
                .traffic = traffic,
                .states_base_alignment = states_base_alignment,
                .status = status};
  data.graphs.push_back(std::move(graph));
  data.stored.push_back(std::move(as_stored));
  return Plan(std::move(data));
}

const StoredGraph& detail::PlanData::stored_graph(std::size_t graph) const {
  static const StoredGraph never_stored;
  return graph < stored.size() ? stored[graph] : never_stored;
}

void add_alias(PlannedGraph& graph, const Alias& alias) {
  Placement& tensor = graph.tensors[alias.tensor];
  if (tensor.alias != AliasKind::none) {
    graph.other_aliases.push_back(alias);
    return;
  }
  tensor.alias = alias.kind;
  tensor.alias_of = alias.of;
  tensor.lead = alias.lead;
}

std::vector<Alias> all_aliases(const PlannedGraph& graph) {
  std::vector<Alias> aliases;
  auto other = graph.other_aliases.begin();
  for (std::uint32_t i = 0; i < graph.tensors.size(); ++i) {
    const Placement& tensor = graph.tensors[i];
    if (tensor.alias != AliasKind::none)
      aliases.push_back({i, tensor.alias, tensor.alias_of, tensor.lead});
    for (; other != graph.other_aliases.end() && other->tensor == i; ++other)
      aliases.push_back(*other);
  }
  return aliases;
}

bool has_slices_or_overlaps(const PlannedGraph& graph) {
  return !graph.other_aliases.empty() ||
         std::ranges::any_of(graph.tensors, [](const Placement& tensor) {
           return tensor.alias == AliasKind::slice || tensor.alias == AliasKind::overlap;
         });
}

std::string_view words_for(AliasKind kind) {
  if (kind == AliasKind::in_place) return "written in place over";
  if (kind == AliasKind::overlap) return "written in order over";
  return kind == AliasKind::slice ? "a slice of" : "a view of";
}

std::vector<bool> find_reruns(std::span<const std::uint32_t> order) {
  if (std::ranges::adjacent_find(order, std::greater_equal<>()) == order.end()) return {};
  std::unordered_set<std::uint32_t> seen(order.size());
  std::vector<bool> is_rerun;
  for (const std::uint32_t op : order) is_rerun.push_back(!seen.insert(op).second);
  return seen.size() == order.size() ? std::vector<bool>() : is_rerun;
}

std::string_view name_of(Aliasing aliasing) { return spelling(aliasing); }
std::string_view name_of(InputPolicy policy) { return spelling(policy); }
std::string_view name_of(CostBasis basis) { return spelling(basis); }
std::string_view name_of(Role role) { return spelling(role); }
std::string_view name_of(AliasKind kind) { return spelling(kind); }

Bytes Plan::arena_bytes() const noexcept { return shared_->data.arena_bytes; }
Bytes Plan::lower_bound() const noexcept { return shared_->data.lower_bound; }
Bytes Plan::alignment() const noexcept { return shared_->data.alignment; }
Bytes Plan::base_alignment() const noexcept { return shared_->data.base_alignment; }
const std::string& Plan::strategy() const noexcept { return shared_->data.strategy; }
Aliasing Plan::aliasing() const noexcept { return shared_->data.aliasing; }
InputPolicy Plan::input_policy() const noexcept { return shared_->data.input_policy; }
std::span<const PlannedGraph> Plan::graphs() const noexcept { return shared_->data.graphs; }

const std::optional<Recomputation>& Plan::recomputation() const noexcept {
  return shared_->data.recomputation;
}

std::span<const PlannedMemory> Plan::memories() const noexcept { return shared_->data.memories; }
const std::optional<Traffic>& Plan::traffic() const noexcept { return shared_->data.traffic; }
std::span<const ReservedRange> Plan::reserved() const noexcept { return shared_->data.reserved; }

bool Plan::is_optimal() const noexcept {
  if (!memories().empty()) return traffic().value_or(Traffic()).is_optimal;
  const std::optional<Recomputation>& paid = recomputation();
  if (paid && paid->capacity) return paid->extra_cost_percent <= paid->extra_cost_bound;
  return arena_bytes() == lower_bound();
}

std::optional<PlacementId> Plan::find(std::string_view name, std::size_t graph) const {
  std::call_once(shared_->indexed, [this] {
    shared_->names.clear();  // An earlier try may have run out of memory.
    std::size_t next_id = 0;
    for (const PlannedGraph& planned : graphs()) {
      NameIndex& names = shared_->names.emplace_back(planned.tensors.size());
      for (const Copy& copy : planned.copies)
        names.add(planned.tensors[copy.to].name, next_id + copy.to);
      for (std::size_t i = 0; i < planned.tensors.size(); ++i) {
        const Placement& tensor = planned.tensors[i];
        if (tensor.role == Role::output) names.add(tensor.name, next_id + i);
      }
      for (const Placement& tensor : planned.tensors) names.add(tensor.name, next_id++);
    }
  });
  if (graph >= shared_->names.size()) return std::nullopt;
  const auto id = shared_->names[graph].find(name);
  if (!id) return std::nullopt;
  return id_at<PlacementId>(*id);
}

PlacementId Plan::id_of(std::string_view name, std::size_t graph) const {
  if (const std::optional<PlacementId> id = find(name, graph)) return *id;
  throw Error("graph " + std::to_string(graph) + " of the plan has no tensor " + quote(name) +
              "; check the name. External and dynamic tensors are not in the arena");
}

PlacementId Plan::id_of(std::size_t index, std::size_t graph) const {
  return id_at_index(index, graph);
}

PlacementId Plan::id_at_index(std::size_t index, std::size_t graph) const {
  if (graph >= graphs().size() || index >= graphs()[graph].tensors.size()) {
    throw Error("the plan has no such graph or tensor; take the index from one of its steps");
  }
  for (const PlannedGraph& earlier : graphs().first(graph)) index += earlier.tensors.size();
  return id_at<PlacementId>(index);
}

const Placement& Plan::operator[](PlacementId id) const {
  std::size_t index = index_of(id);
  for (const PlannedGraph& planned : graphs()) {
    if (index < planned.tensors.size()) return planned.tensors[index];
    index -= planned.tensors.size();
  }
  throw Error("that placement id is another plan's");
}

}  // namespace memplan
