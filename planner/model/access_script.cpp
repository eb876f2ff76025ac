#include "model/access_script.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "model/boxes.hpp"
#include "model/step_walk.hpp"

namespace memplan {
namespace {

using Tensors = std::span<const Placement>;

/// Each link of a chain is followed once, so a long chain of views costs linear time.
std::vector<std::uint32_t> find_storage(Tensors tensors) {
  constexpr auto unknown = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> storage(tensors.size(), unknown);
  for (std::uint32_t start = 0; start < tensors.size(); ++start) {
    std::uint32_t known = start;
    while (storage[known] == unknown && tensors[known].alias == AliasKind::view) {
      known = tensors[known].alias_of;
    }
    if (storage[known] == unknown) storage[known] = known;
    for (std::uint32_t view = start; view != known; view = tensors[view].alias_of) {
      storage[view] = storage[known];
    }
  }
  return storage;
}

/// The order of what happens at one time. Plain writes come before those in place because an input
/// of the graph starts at the same time as the output that the first operator writes over it.
enum class Phase : std::uint8_t { check_ended, write, check_overwritten, write_in_place };

struct Event {
  Time time = 0;
  Phase phase = Phase::check_ended;
  std::uint32_t tensor = 0;
  Bytes begin = 0;
  Bytes end = 0;

  friend auto operator<=>(const Event&, const Event&) = default;
};

/// A storage, and a time at which something is written over it in place.
using Handover = std::pair<std::uint32_t, Time>;

std::vector<Handover> sorted_handovers(Tensors tensors, std::span<const std::uint32_t> storage) {
  std::vector<Handover> handovers;
  for (const Placement& tensor : tensors) {
    if (is_in_place(tensor)) handovers.emplace_back(storage[tensor.alias_of], tensor.lower);
  }
  std::sort(handovers.begin(), handovers.end());
  return handovers;
}

std::vector<Event> sorted_events(const PlannedGraph& graph, std::span<const std::uint32_t> storage,
                                 InputPolicy inputs) {
  const Tensors tensors = graph.tensors;
  const std::vector<Handover> handovers = sorted_handovers(tensors, storage);
  std::vector<bool> has_views(tensors.size());
  for (const Placement& tensor : tensors) {
    if (tensor.alias == AliasKind::view) has_views[tensor.alias_of] = true;
  }
  std::vector<Event> events;
  events.reserve(2 * tensors.size());
  for (std::uint32_t index = 0; index < tensors.size(); ++index) {
    const Placement& tensor = tensors[index];
    if (tensor.bytes == 0 || tensor.lower >= tensor.upper) continue;
    const Box whole{tensor.lower, tensor.upper, tensor.offset, tensor.offset + tensor.bytes};
    if (const std::span<const Gap> gaps = gaps_of(index, graph.gaps); !gaps.empty()) {
      for (const Box& box : cut_at_gaps(whole, gaps)) {
        events.push_back({box.lower, Phase::write, index, box.begin, box.end});
        events.push_back({box.upper, Phase::check_ended, index, box.begin, box.end});
      }
      continue;
    }
    if (is_written(tensor)) {
      const Phase phase = is_in_place(tensor) ? Phase::write_in_place : Phase::write;
      events.push_back({tensor.lower, phase, index, whole.begin, whole.end});
    }
    // A storage and its views may be overwritten in place during their last time. That may come
    // sooner for one whose life is lengthened by views of its other bytes.
    const Time earliest = has_views[index] ? tensor.lower : tensor.upper - 1;
    const auto handover =
        std::lower_bound(handovers.begin(), handovers.end(), Handover{storage[index], earliest});
    const bool is_handed_over = !survives_run(tensor, inputs) && handover != handovers.end() &&
                                *handover < Handover{storage[index], tensor.upper};
    events.push_back(
        is_handed_over
            ? Event{handover->second, Phase::check_overwritten, index, whole.begin, whole.end}
            : Event{tensor.upper, Phase::check_ended, index, whole.begin, whole.end});
  }
  std::sort(events.begin(), events.end());
  return events;
}

void walk_times(const PlannedGraph& graph, InputPolicy inputs, Script& script) {
  const std::vector<Event> events = sorted_events(graph, script.storage, inputs);
  script.actions.reserve(events.size());
  Time last_write = 0;
  for (const Event& event : events) {
    const bool writes = event.phase == Phase::write || event.phase == Phase::write_in_place;
    const Access access = writes ? Access::write : Access::check;
    script.actions.push_back(
        {access, Moment::time, event.tensor, event.time, event.begin, event.end, event.tensor});
    if (writes && (script.steps == 0 || event.time != last_write)) {
      last_write = event.time;
      ++script.steps;
    }
  }
}

/// Two buffers overlap only if one holds the other's first byte, so each is checked against just
/// the start of each one that it conflicts with.
void walk_conflicts(const PlannedGraph& graph, Script& script) {
  constexpr Bytes most_bytes_of_start = 8;
  std::vector<Conflict> both_ways = graph.conflicts;
  for (const auto& [buffer, other] : graph.conflicts) both_ways.push_back({other, buffer});
  std::ranges::sort(both_ways);
  for (auto pair = both_ways.begin(); pair != both_ways.end();) {
    const std::uint32_t buffer = pair->buffer;
    const Placement& own = graph.tensors[buffer];
    const auto add = [&](Access access, std::uint32_t tensor, Bytes bytes) {
      const Bytes offset = graph.tensors[tensor].offset;
      if (own.bytes == 0 || bytes == 0) return;
      script.actions.push_back(
          {access, Moment::time, tensor, own.lower, offset, offset + bytes, tensor});
    };
    add(Access::write, buffer, own.bytes);
    for (; pair != both_ways.end() && pair->buffer == buffer; ++pair) {
      add(Access::write, pair->other,
          std::min(graph.tensors[pair->other].bytes, most_bytes_of_start));
    }
    add(Access::check, buffer, own.bytes);
  }
}

}  // namespace

Script make_script(const PlannedGraph& graph, InputPolicy inputs) {
  Script script{.storage = find_storage(graph.tensors), .steps = graph.steps.size()};
  const bool has_only_inputs =
      graph.order.empty() && std::ranges::any_of(graph.tensors, exists_at_start) &&
      std::ranges::all_of(graph.tensors, [](const Placement& tensor) { return tensor.upper == 0; });
  if (graph.steps.empty() && !has_only_inputs) {
    walk_times(graph, inputs, script);
    walk_conflicts(graph, script);
  } else {
    script.actions = walk_steps(graph, script.storage, inputs);
  }
  return script;
}

}  // namespace memplan
