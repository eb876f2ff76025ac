// One memory is packed as any arena is, from the graphs with no bytes for what lies elsewhere. So
// aliases, streams, pins and shared state need no rules of their own here.

#include "pipeline/plan_memories.hpp"

#include <algorithm>
#include <map>

#include "lower/claims.hpp"
#include "lower/graph_bound.hpp"
#include "lower/planned_graph.hpp"
#include "lower/stream_lifetimes.hpp"
#include "model/addresses.hpp"
#include "model/graph_edits.hpp"
#include "model/traffic.hpp"
#include "pipeline/conclude.hpp"
#include "pipeline/peak.hpp"
#include "pipeline/plan_bodies.hpp"
#include "schedule/min_peak/min_peak.hpp"

namespace memplan {
namespace {

/// One graph in one order, with a buffer for each storage.
struct OrderedGraph {
  OrderedGraph(const Graph& flat_graph, const Order& order, const Assumptions& assumed)
      : schedule(flat_graph, order), apart(lower_apart(schedule, assumed)) {}

  [[nodiscard]] const TensorMap& tensors() const { return apart.lowered.tensors; }
  [[nodiscard]] std::span<const Buffer> buffers() const { return apart.lowered.problem.buffers(); }
  /// In half ticks.
  [[nodiscard]] Time duration() const { return 2 * (tick_of_step(schedule.order.size()) + 1); }

  Schedule schedule;
  Apart apart;
};

/// The claims of several graphs, which run one after another. State has one claim, for all time.
class Timeline {
 public:
  /// Returns the index that each of the graph's claims has here.
  std::vector<std::uint32_t> append(const OrderedGraph& graph, std::span<const Claim> own) {
    std::vector<std::optional<std::uint32_t>> shared(own.size());
    for (const auto& [state, buffer] : state_buffers(graph.schedule.graph, graph.tensors())) {
      const auto [entry, is_new] =
          state_.try_emplace(state_key_of(graph.schedule.graph, *state), claims_.size());
      if (is_new) claims_.push_back({.allowed = own[buffer].allowed});
      Claim& claim = claims_[entry->second];
      claim = {
          {0, std::numeric_limits<Time>::max(), 0, std::max(claim.box.end, own[buffer].box.end)},
          add_traffic(claim.traffic, own[buffer].traffic),
          claim.allowed & own[buffer].allowed};
      shared[buffer] = entry->second;
    }
    std::vector<std::uint32_t> indices;
    indices.reserve(own.size());
    for (const std::optional<std::uint32_t> index : shared)
      indices.push_back(index ? *index : add(own[indices.size()]));
    end_ += graph.duration();
    return indices;
  }

  /// For claims that stand for no buffer.
  void append_apart(const OrderedGraph& graph, std::span<const Claim> own) {
    for (const Claim& claim : own) add(claim);
    end_ += graph.duration();
  }

  [[nodiscard]] Time end() const { return end_; }

  [[nodiscard]] std::vector<Claim> claims() const {
    std::vector<Claim> claims = claims_;
    for (Claim& claim : claims) claim.box.upper = std::min(claim.box.upper, end_);
    return claims;
  }

 private:
  std::uint32_t add(Claim claim) {
    claim.box.lower += end_;
    claim.box.upper += end_;
    claims_.push_back(claim);
    return static_cast<std::uint32_t>(claims_.size() - 1);
  }

  std::vector<Claim> claims_;
  std::map<StateKey, std::uint32_t> state_;
  Time end_ = 0;
};

/// A job's graphs, each in one order, as tenants.
class GraphTenants {
 public:
  GraphTenants(std::span<const TiedGraph> tied, std::span<const FlatGraph> flat,
               std::span<const Order> orders, const Job& job, std::vector<Room> rooms)
      : tied_(tied), flat_(flat), job_(job), quiet_(without_notes(job.options)) {
    tenancy_.rooms = std::move(rooms);
    tenancy_.pack = std::bind_front(&GraphTenants::pack, this);
    Timeline expected;
    for (std::size_t i = 0; i < tied.size(); ++i) {
      const OrderedGraph& graph = graphs_.emplace_back(
          with_aliasing(flat[i].graph, job.assumed.aliasing), orders[i], job.assumed);
      starts_.push_back(expected.end());
      tenant_of_.push_back(
          expected.append(graph, claims_of(graph.schedule, graph.apart, flat[i], &tied[i],
                                           tenancy_.rooms, ClaimKind::expected)));
    }
    Bytes traffic = 0;
    for (const Claim& claim : expected.claims()) {
      tenancy_.tenants.push_back({claim});
      traffic = add_traffic(traffic, claim.traffic);
    }
    names_.resize(tenancy_.tenants.size());
    for (std::size_t i = 0; i < tied.size(); ++i) describe_tenants(i);
    find_certain_claims();
  }

  [[nodiscard]] const Tenancy& tenancy() const { return tenancy_; }

  /// Two pins may collide in one order and not in another.
  [[nodiscard]] bool do_pins_collide() const {
    for (std::size_t room = 0; room < tenancy_.rooms.size(); ++room) {
      std::vector<bool> is_pinned_here;
      is_pinned_here.reserve(tenancy_.tenants.size());
      for (const Tenant& tenant : tenancy_.tenants)
        is_pinned_here.push_back(tenant.pin && tenant.expected.allowed == only_memory(room));
      if (std::ranges::count(is_pinned_here, true) < 2) continue;
      const Assumptions assumed = assumptions_in(room);
      for (std::size_t i = 0; i < graphs_.size(); ++i) {
        const Schedule pinned(with_only_members(i, is_pinned_here), graphs_[i].schedule.order);
        if (Packer(lower(pinned, assumed).problem, assumed.alignment).pin_collision()) return true;
      }
    }
    return false;
  }

  [[nodiscard]] Outcome conclude(const Assignment& assignment, detail::PlanData& plan) const {
    Outcome outcome = describe_assignment(tenancy_, assignment, names_, job_.options, plan);
    Peak& peak = outcome.peak;
    peak.graph = static_cast<std::size_t>(std::ranges::upper_bound(starts_, peak.time) -
                                          starts_.begin() - 1);
    peak.time = (peak.time - starts_[peak.graph]) / 2;
    find_peak_step(planned_graph(graphs_[peak.graph].schedule, graphs_[peak.graph].tensors(), {}),
                   peak);
    for (std::size_t i = 0; i < graphs_.size() && !assignment.shortfall; ++i)
      plan.graphs[i] = place(i, assignment);
    return outcome;
  }

 private:
  void describe_tenants(std::size_t index) {
    const OrderedGraph& graph = graphs_[index];
    const std::optional<StreamLifetimes> streams =
        find_stream_lifetimes(graph.schedule, graph.buffers(), graph.tensors());
    std::vector<bool> is_state(graph.buffers().size());
    for (const auto& [state, buffer] : state_buffers(graph.schedule.graph, graph.tensors()))
      is_state[buffer] = true;
    for (std::size_t i = 0; i < is_state.size(); ++i) {
      const Buffer& buffer = graph.buffers()[i];
      Tenant& tenant = tenancy_.tenants[tenant_of_[index][i]];
      const Time dead = streams
                            ? std::max(buffer.upper, std::ranges::max(streams->known_dead_of(i)))
                            : buffer.upper;
      const Box life{starts_[index] + (2 * buffer.lower),
                     starts_[index] + (2 * std::min(dead, graph.duration() / 2)), 0, buffer.bytes};
      if (tenant.bytes() > 0) tenant.boxes = {is_state[i] ? tenant.expected.box : life};
      tenant.alignment = std::max(tenant.alignment, buffer.alignment);
      if (buffer.offset) tenant.pin = buffer.offset;
      require_some_memory(tenant.expected.allowed, buffer, graph.schedule.graph.source());
      names_[tenant_of_[index][i]] = buffer.name;
    }
  }

  void find_certain_claims() {
    const bool is_only_order = job_.options.order == OrderPolicy::given;
    Timeline certain;
    for (std::size_t i = 0; i < graphs_.size(); ++i) {
      const std::optional<Graph>& relaxed = tied_[i].relaxed();
      const OrderedGraph least(
          with_least_workspaces(relaxed.value_or(tied_[i].with_state()), job_.assumed),
          graphs_[i].schedule.order, job_.assumed);
      if (is_only_order) {
        certain.append(
            least, claims_of(least.schedule, least.apart, flat_[i], relaxed ? nullptr : &tied_[i],
                             tenancy_.rooms, ClaimKind::certain));
      } else {
        certain.append_apart(least, claims_in_any_order(least.schedule, least.apart, flat_[i],
                                                        tenancy_.rooms, job_.assumed.aliasing));
      }
      if (!is_only_order || relaxed || !tied_[i].with_state().bodies().empty())
        tenancy_.are_layout_bounds_general = false;
    }
    tenancy_.certain = certain.claims();
  }

  [[nodiscard]] Assumptions assumptions_in(std::size_t room) const {
    Assumptions assumed = job_.assumed;
    assumed.alignment = tenancy_.rooms[room].alignment;
    return assumed;
  }

  [[nodiscard]] Graph with_only_members(std::size_t graph,
                                        const std::vector<bool>& is_member) const {
    std::vector<bool> is_kept;
    for (const std::uint32_t tenant : tenant_of_[graph]) is_kept.push_back(is_member[tenant]);
    return with_only_buffers(graphs_[graph].schedule, graphs_[graph].tensors(), is_kept);
  }

  [[nodiscard]] Layout pack(std::size_t room, const std::vector<bool>& is_member,
                            const SearchOptions& search) const {
    std::vector<Graph> parts;
    parts.reserve(graphs_.size());
    for (std::size_t i = 0; i < graphs_.size(); ++i)
      parts.push_back(with_only_members(i, is_member));
    Job job{quiet_, assumptions_in(room), job_.strategy, search};
    job.state = share_state(parts, tenancy_.rooms[room]);

    Layout layout{std::vector<std::optional<Bytes>>(is_member.size()), 0,
                  job.state ? job.state->pinned_end() : 0};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const GraphOutcome packed = plan_graph_in_order(
          {parts[i], {}, job.assumed, OrderPolicy::given}, graphs_[i].schedule.order, job);
      layout.arena = std::max(layout.arena, packed.solution.arena.value_or(max_bytes));
      layout.bound = std::max(layout.bound, packed.lower_bound);
      job.search.good_enough = std::max(job.search.good_enough, layout.arena);
      read_offsets(i, packed.planned, is_member, layout);
    }
    return layout;
  }

  /// `planned` has every tensor, and then only the workspaces that are members.
  void read_offsets(std::size_t graph, const PlannedGraph& planned,
                    const std::vector<bool>& is_member, Layout& layout) const {
    auto placed = planned.tensors.begin();
    for (const auto& [buffer, offset] : graphs_[graph].tensors().slots) {
      if (placed == planned.tensors.end()) break;
      const std::uint32_t tenant = tenant_of_[graph][buffer];
      if (is_member[tenant]) layout.offsets[tenant] = placed->offset - offset;
      if (is_member[tenant] || placed->role != Role::workspace) ++placed;
    }
  }

  [[nodiscard]] PlannedGraph place(std::size_t index, const Assignment& assignment) const {
    const Schedule& schedule = graphs_[index].schedule;
    std::vector<Bytes> addresses;
    for (const std::uint32_t tenant : tenant_of_[index])
      addresses.push_back(assignment.address_of_tenant(tenant));
    TensorMap tensors = graphs_[index].tensors();
    record_permissions_taken(schedule, job_.assumed.aliasing, addresses, tensors);
    PlannedGraph planned = planned_graph(schedule, tensors, addresses);
    relate_to_original(flat_[index], tied_[index], planned);
    split_addresses(planned);
    return planned;
  }

  std::span<const TiedGraph> tied_;
  std::span<const FlatGraph> flat_;
  const Job& job_;
  PlanOptions quiet_;
  // For each graph.
  std::vector<OrderedGraph> graphs_;
  std::vector<Time> starts_;
  std::vector<std::vector<std::uint32_t>> tenant_of_;

  Tenancy tenancy_;
  std::vector<std::string> names_;
};

Order order_of_least_peak(const Graph& flat, const Order& given, const Job& job) {
  const Graph aliased = with_aliasing(flat, job.assumed.aliasing);
  const auto peak_load = [&](const Order& order) {
    return peak_load_of({aliased, order}, job.assumed);
  };
  return min_peak_order(aliased, given, job.assumed,
                        {.peak_load = peak_load,
                         .effort = job.search.effort,
                         .may_go_on = job.search.permit(time_for_order)});
}

}  // namespace

Outcome plan_in_memories(std::span<const TiedGraph> graphs, const Job& job,
                         detail::PlanData& plan) {
  const std::vector<Room> rooms =
      rooms_of(job.options.memories, job.options.reserved, job.assumed.alignment);
  // A body must suit whichever memory it goes to, and a bound the one that allows most.
  Assumptions strictest = job.assumed;
  strictest.alignment = std::ranges::max(rooms, {}, &Room::alignment).alignment;
  Job lenient = job;
  lenient.assumed.alignment = std::ranges::min(rooms, {}, &Room::alignment).alignment;

  std::vector<FlatGraph> flat;
  std::vector<Order> given;
  std::vector<Order> chosen;
  for (const TiedGraph& tied : graphs) {
    given.push_back(given_order_with_notes(tied, job));
    flat.push_back(plan_bodies(tied.with_state(), job.options, strictest, job.search));
    const bool may_reorder = job.options.order == OrderPolicy::min_peak;
    chosen.push_back(may_reorder ? order_of_least_peak(flat.back().graph, given.back(), lenient)
                                 : given.back());
  }
  const auto assign = [&](const GraphTenants& tenants) {
    return assign_memories(tenants.tenancy(), job.strategy.searches(), job.search);
  };
  const GraphTenants as_given(graphs, flat, given, lenient, rooms);
  if (chosen == given) return as_given.conclude(assign(as_given), plan);
  const GraphTenants reordered(graphs, flat, chosen, lenient, rooms);
  if (reordered.do_pins_collide()) return as_given.conclude(assign(as_given), plan);
  const Assignment other = assign(reordered);
  if (as_given.do_pins_collide()) return reordered.conclude(other, plan);

  const Assignment own = assign(as_given);
  const auto cost = [](const Assignment& assignment, const GraphTenants& tenants) {
    return std::pair(assignment.rank(tenants.tenancy().tenants), assignment.total_arena());
  };
  const bool keeps_order =
      other.shortfall || (!own.shortfall && cost(own, as_given) <= cost(other, reordered));
  return keeps_order ? as_given.conclude(own, plan) : reordered.conclude(other, plan);
}

}  // namespace memplan
