// `pack`: a table of lifetimes or conflicts, in one arena or in several memories.

#include <algorithm>
#include <numeric>

#include "model/addresses.hpp"
#include "model/assumptions.hpp"
#include "model/fingerprint.hpp"
#include "model/rigid_blocks.hpp"
#include "model/traffic.hpp"
#include "pack/conflicts/conflicts_as_times.hpp"
#include "pack/packer.hpp"
#include "pipeline/conclude.hpp"
#include "pipeline/peak.hpp"

namespace memplan {
namespace {

struct PackedTable {
  Solution solution;
  Peak peak;
};

/// The problem has no conflicts. The packer's tables are large, so they go before a plan is made.
PackedTable pack_in_room(const Problem& problem, const Room& room, const Strategy& strategy,
                         const SearchOptions& search) {
  std::optional<BlockProblem> blocks;
  if (!problem.gaps().empty() || !problem.anchors().empty())
    blocks.emplace(blocks_of(problem, room.alignment));
  const Packer packer(with_reserved_buffers(blocks ? blocks->problem : problem, room.reserved),
                      room.alignment);
  Solution solution = packer.pack(strategy, search);
  if (solution.arena && blocks) solution.offsets = blocks->offsets_from(solution.offsets);
  if (solution.arena) solution.offsets.resize(problem.buffers().size());
  return {std::move(solution), packer.peak()};
}

Box largest_of(std::span<const Box> boxes) {
  const auto area = [](const Box& box) {
    return static_cast<double>(box.end - box.begin) *
           (static_cast<double>(box.upper) - static_cast<double>(box.lower));
  };
  return boxes.empty() ? Box() : std::ranges::max(boxes, {}, area);
}

bool has_no_lifetimes(const Problem& problem) {
  return std::ranges::all_of(problem.buffers(),
                             [](const Buffer& buffer) { return buffer.lower == buffer.upper; });
}

/// A table with only conflicts gets the times that stand for them, so that it can be drawn.
PlannedGraph planned_table(const Problem& problem, const Problem& timed,
                           std::span<const Bytes> offsets) {
  PlannedGraph planned{problem.name(), fingerprint(problem)};
  planned.gaps.assign(problem.gaps().begin(), problem.gaps().end());
  planned.conflicts.assign(problem.conflicts().begin(), problem.conflicts().end());
  const bool takes_times =
      !planned.conflicts.empty() && planned.gaps.empty() && has_no_lifetimes(problem);
  const std::vector<Boxes>& boxes = detail::ProblemData::of(timed).boxes;
  planned.tensors.reserve(offsets.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const Buffer& buffer = (takes_times ? timed : problem).buffers()[i];
    const Box life =
        takes_times && !boxes.empty() ? largest_of(boxes[i]) : Box{buffer.lower, buffer.upper};
    planned.tensors.push_back({buffer.name, buffer.bytes, offsets[i], life.lower, life.upper});
  }
  return planned;
}

/// Each buffer is a tenant, except that anchored ones share theirs.
class TableTenants {
 public:
  TableTenants(const Problem& problem, const Problem& timed, const Strategy& strategy,
               std::vector<Room> rooms)
      : timed_(timed), strategy_(strategy), blocks_(follow_anchors(timed)) {
    tenancy_.rooms = std::move(rooms);
    tenancy_.pack = std::bind_front(&TableTenants::pack, this);
    for (const BlockMembers& members : blocks_) add_tenant(members, problem);
  }

  [[nodiscard]] const Tenancy& tenancy() const { return tenancy_; }
  [[nodiscard]] std::span<const std::string> names() const { return names_; }

  /// For each buffer.
  [[nodiscard]] std::vector<Bytes> addresses(const Assignment& assignment) const {
    std::vector<Bytes> addresses(timed_.buffers().size());
    for (std::size_t tenant = 0; tenant < blocks_.size(); ++tenant) {
      for (const auto& [buffer, position] : blocks_[tenant]) {
        addresses[buffer] = assignment.address_of_tenant(tenant) + static_cast<Bytes>(position);
      }
    }
    return addresses;
  }

 private:
  void add_tenant(const BlockMembers& members, const Problem& problem) {
    const Buffer& root = timed_.buffers()[members.front().buffer];
    Tenant tenant{.expected = {.box = {root.lower, root.upper}, .allowed = ~MemorySet{0}}};
    Claim& claim = tenant.expected;
    for (const auto& [index, position] : members) {
      const Buffer& buffer = timed_.buffers()[index];
      const auto lift = static_cast<Bytes>(position);
      for (const Box& box : boxes_of(detail::ProblemData::of(timed_), index))
        tenant.boxes.push_back(box.lifted(lift));
      claim.box = {std::min(claim.box.lower, buffer.lower), std::max(claim.box.upper, buffer.upper),
                   0, std::max(claim.box.end, lift + buffer.bytes)};
      claim.traffic += traffic_of(problem, index);
      claim.allowed &=
          allowed_memories(memories_of(problem, index), tenancy_.rooms, buffer, problem.source());
      total_traffic_ = add_traffic(total_traffic_, traffic_of(problem, index));
      tenant.alignment = std::lcm(tenant.alignment, buffer.alignment);
      tenant.is_plain = members.size() == 1;
      if (buffer.offset) tenant.pin = *buffer.offset - std::min(*buffer.offset, lift);
    }
    require_some_memory(claim.allowed, root, problem.source());

    Claim certain = claim;
    if (const Box box = largest_of(tenant.boxes); !box.is_empty()) {
      certain.box = {box.lower, box.upper, 0, box.end - box.begin};
    } else {
      certain.box.upper = certain.box.lower;
    }
    tenancy_.certain.push_back(certain);
    tenancy_.tenants.push_back(std::move(tenant));
    names_.push_back(root.name);
  }

  [[nodiscard]] Layout pack(std::size_t room, const std::vector<bool>& is_member,
                            const SearchOptions& search) const {
    std::vector<std::uint32_t> kept;
    for (std::size_t tenant = 0; tenant < blocks_.size(); ++tenant) {
      if (!is_member[tenant]) continue;
      for (const BlockMember& member : blocks_[tenant]) kept.push_back(member.buffer);
    }
    const Solution solution =
        pack_in_room(with_only_buffers(timed_, kept), tenancy_.rooms[room], strategy_, search)
            .solution;
    Layout layout{{}, solution.arena.value_or(max_bytes), solution.bound.arena};
    std::size_t next = 0;
    for (std::size_t tenant = 0; tenant < blocks_.size(); ++tenant) {
      layout.offsets.push_back(is_member[tenant] ? std::optional(solution.offsets[next])
                                                 : std::nullopt);
      next += is_member[tenant] ? blocks_[tenant].size() : 0;
    }
    return layout;
  }

  Problem timed_;
  const Strategy& strategy_;
  /// For each tenant. The first lies at its start.
  std::vector<BlockMembers> blocks_;
  Tenancy tenancy_;
  std::vector<std::string> names_;
  Bytes total_traffic_ = 0;
};

void note_unused_columns(const Problem& problem, const PlanOptions& options) {
  const detail::ProblemData& data = detail::ProblemData::of(problem);
  if (data.traffic.empty() && data.memories.empty() && !data.fault_in_memory_columns) return;
  send_note(
      options, {problem.source()},
      "the buffers' traffic and memories are not used without " + mention(OptionId::memories));
}

}  // namespace

Outcome pack(const Problem& problem, const PlanOptions& options) {
  check_memory_options(options);
  const Bytes alignment = checked_alignment(options.alignment.value_or(1));
  const std::vector<Room> rooms = rooms_of(options.memories, options.reserved, alignment);
  const Strategy& strategy = find_strategy(options.strategy);
  const SearchOptions search = search_options_of(options);
  const Problem timed = with_conflicts_as_times(problem);

  detail::PlanData data{.alignment = alignment,
                        .aliasing = Aliasing::none,
                        .loaded_with = {.gaps = !problem.gaps().empty()},
                        .ignores_gaps = detail::ProblemData::of(problem).ignores_gaps};
  Outcome outcome;
  if (options.memories.empty()) {
    note_unused_columns(problem, options);
    auto [solution, peak] = pack_in_room(timed, rooms.front(), strategy, search);
    describe_peak(timed, peak);
    outcome = {.lower_bound = solution.bound.arena,
               .best_arena = solution.arena.value_or(max_bytes),
               .peak = std::move(peak),
               .packing_bound = solution.bound.arena};
    outcome.fit = judge_fit(outcome, options.capacity);
    data.base_alignment = solution.base_alignment;
    data.graphs.push_back(planned_table(problem, timed, solution.offsets));
  } else {
    const TableTenants table(problem, timed, strategy, rooms);
    const Assignment assignment = assign_memories(table.tenancy(), strategy.searches(), search);
    outcome = describe_assignment(table.tenancy(), assignment, table.names(), options, data);
    if (assignment.shortfall) return outcome;
    split_addresses(
        data.graphs.emplace_back(planned_table(problem, timed, table.addresses(assignment))));
  }
  return conclude(std::move(outcome), problem, std::move(data), options);
}

}  // namespace memplan
