#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory_resource>

#include "base/messages.hpp"
#include "model/addresses.hpp"
#include "model/fingerprint.hpp"
#include "model/memories.hpp"
#include "model/traffic.hpp"
#include "verify/memory_check.hpp"
#include "verify/own_lifetimes.hpp"
#include "verify/placements.hpp"

namespace memplan {
namespace {

struct Event {
  Time time;
  bool is_birth;
  std::uint32_t buffer;
};

std::vector<Event> events_in_order(std::span<const Buffer> buffers) {
  std::vector<Event> events;
  events.reserve(2 * buffers.size());
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].bytes == 0 || buffers[i].lower == buffers[i].upper) continue;
    events.push_back({buffers[i].lower, true, i});
    events.push_back({buffers[i].upper, false, i});
  }
  std::ranges::stable_sort(events, {},
                           [](const Event& e) { return std::pair(e.time, e.is_birth); });
  return events;
}

/// Sweeps through time. The live buffers are disjoint, so a new one can only hit the last that
/// starts below its end.
void check_overlaps(std::span<const Buffer> buffers, std::span<const Bytes> offsets,
                    const Plan& plan, std::string_view caveat, Findings& findings) {
  std::pmr::unsynchronized_pool_resource memory;
  using LiveBuffers = std::pmr::map<Bytes, std::uint32_t>;
  LiveBuffers live(&memory);
  std::vector<LiveBuffers::iterator> entries(buffers.size(), live.end());

  for (const Event& event : events_in_order(buffers)) {
    if (!event.is_birth) {
      if (entries[event.buffer] != live.end()) live.erase(entries[event.buffer]);
      continue;
    }
    const Buffer& born = buffers[event.buffer];
    const Bytes begin = offsets[event.buffer];
    const auto above = live.lower_bound(begin + born.bytes);
    if (above != live.begin()) {
      const auto [other_begin, other] = *std::prev(above);
      if (other_begin + buffers[other].bytes > begin) {
        findings.add(
            Code::overlap, {born.name, buffers[other].name},
            fmt::format("{} overwrites {} at byte {}: both are live at time {}{}", quote(born.name),
                        quote(buffers[other].name),
                        address_text(plan, std::max(begin, other_begin)), event.time, caveat));
        if (findings.is_full()) return;
        continue;
      }
    }
    entries[event.buffer] = live.emplace_hint(above, begin, event.buffer);
  }
}

/// Each time before, in or after a gap is judged as a buffer of its own.
void check_overlaps_with_gaps(const Problem& problem, std::span<const Bytes> offsets,
                              const Plan& plan, Findings& findings) {
  std::vector<Buffer> pieces;
  std::vector<Bytes> piece_offsets;
  auto gap = problem.gaps().begin();
  for (std::uint32_t i = 0; i < offsets.size(); ++i) {
    const Buffer& buffer = problem.buffers()[i];
    const auto add_piece = [&](Time lower, Time upper, Bytes begin, Bytes end) {
      pieces.push_back({buffer.name, lower, upper, end - begin});
      piece_offsets.push_back(offsets[i] + begin);
    };
    Time since = buffer.lower;
    for (; gap != problem.gaps().end() && gap->buffer == i; ++gap) {
      add_piece(since, gap->lower, 0, buffer.bytes);
      add_piece(gap->lower, gap->upper, gap->begin, gap->end);
      since = gap->upper;
    }
    add_piece(since, buffer.upper, 0, buffer.bytes);
  }
  check_overlaps(pieces, piece_offsets, plan, "", findings);
}

void check_conflicts(const Problem& problem, std::span<const Bytes> offsets, const Plan& plan,
                     Findings& findings) {
  const std::span<const Buffer> buffers = problem.buffers();
  for (const auto& [one, other] : problem.conflicts()) {
    const Bytes first = std::max(offsets[one], offsets[other]);
    if (first >= std::min(offsets[one] + buffers[one].bytes, offsets[other] + buffers[other].bytes))
      continue;
    if (other < one && std::ranges::binary_search(problem.conflicts(), Conflict{other, one}))
      continue;
    findings.add(
        Code::overlap, {buffers[one].name, buffers[other].name},
        fmt::format("{} overlaps {} at byte {}, and the two conflict", quote(buffers[one].name),
                    quote(buffers[other].name), address_text(plan, first)));
    if (findings.is_full()) return;
  }
}

void check_distances(const Problem& problem, std::span<const Bytes> offsets, const Plan& plan,
                     Findings& findings) {
  for (const auto& [buffer, base, distance] : problem.anchors()) {
    if (offsets[buffer] == offsets[base] + distance) continue;
    const std::string& name = problem.buffers()[buffer].name;
    const std::string& base_name = problem.buffers()[base].name;
    findings.add(
        Code::wrong_offset, {name, base_name},
        fmt::format("{} is anchored to {} and belongs at {}, but the plan puts it at {}",
                    quote(name), quote(base_name), address_text(plan, offsets[base] + distance),
                    address_text(plan, offsets[buffer])));
  }
}

/// `run` has only the plan's word for a table, which has no steps.
void check_claims(const Problem& problem, const Plan& plan, Findings& findings) {
  const PlannedGraph& planned = plan.graphs().front();
  for (const Placement& tensor : planned.tensors) {
    if (tensor.alias == AliasKind::none) continue;
    findings.add(
        Code::false_claim, {tensor.name},
        fmt::format("the plan says that {} shares the bytes of {}, but a table has no aliases",
                    quote(tensor.name), quote(planned.tensors[tensor.alias_of].name)));
  }
  const auto has_its_lifetime = [](const Placement& tensor, const Buffer& buffer) {
    return tensor.lower == buffer.lower && tensor.upper == buffer.upper &&
           tensor.name == buffer.name;
  };
  if (!std::ranges::equal(planned.tensors, problem.buffers(), has_its_lifetime) ||
      !std::ranges::equal(planned.gaps, problem.gaps()) ||
      !std::ranges::equal(planned.conflicts, problem.conflicts())) {
    check_own_lifetimes(plan, findings);
  }
}

std::vector<Demand> demands_of(const Problem& problem, const Plan& plan) {
  const bool has_memories = !arenas_of(plan).front().name.empty();
  std::vector<Demand> demands;
  demands.reserve(problem.buffers().size());
  for (const Buffer& buffer : problem.buffers()) {
    demands.push_back({buffer.name, buffer.bytes, buffer.alignment, buffer.offset});
    if (has_memories) demands.back().memories = memories_of(problem, demands.size() - 1);
  }
  return demands;
}

Bytes traffic_outside_first(const Problem& problem, std::span<const Bytes> addresses) {
  Bytes bytes = 0;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    if (memory_at(addresses[i]) > 0) bytes = add_traffic(bytes, traffic_of(problem, i));
  }
  return bytes;
}

std::vector<Violation> verify_table(const Problem& problem, const Plan& plan,
                                    const VerifyOptions& options) {
  Findings findings;
  const auto offsets =
      check_placements(demands_of(problem, plan), fingerprint(problem), plan, options, findings);
  const bool ignores_gaps = detail::ProblemData::of(problem).ignores_gaps;
  const std::string_view caveat = ignores_gaps ? ", ignoring the table's gaps" : "";
  if (!offsets) return findings.take();
  check_distances(problem, *offsets, plan, findings);
  if (problem.gaps().empty()) {
    check_overlaps(problem.buffers(), *offsets, plan, caveat, findings);
  } else {
    check_overlaps_with_gaps(problem, *offsets, plan, findings);
  }
  check_conflicts(problem, *offsets, plan, findings);
  if (findings.is_clean()) check_claims(problem, plan, findings);
  if (findings.is_clean() && plan.traffic())
    check_traffic(plan, traffic_outside_first(problem, *offsets), findings);
  return findings.take();
}

}  // namespace

std::vector<Violation> verify(const Problem& problem, const Plan& plan,
                              const VerifyOptions& options) {
  return verify_by_address(plan, options, [&](const Plan& addressed) {
    return verify_table(problem, addressed, options);
  });
}

}  // namespace memplan
