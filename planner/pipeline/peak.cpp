#include "pipeline/peak.hpp"

#include <algorithm>

#include "lower/lifetimes.hpp"

namespace memplan {
namespace {

template <class NameOf>
void list_residents(const Problem& problem, Peak& peak, NameOf name_of) {
  for (std::size_t i = 0; i < problem.buffers().size(); ++i) {
    const Buffer& buffer = problem.buffers()[i];
    if (peak.time < buffer.lower || buffer.upper <= peak.time) continue;
    for (const Box& box : boxes_of(detail::ProblemData::of(problem), i)) {
      if (box.lower <= peak.time && peak.time < box.upper)
        peak.residents.push_back({name_of(i), box.end - box.begin});
    }
  }
  std::ranges::stable_sort(peak.residents, std::greater<>(), &Peak::Resident::bytes);
}

}  // namespace

void describe_peak(const Problem& problem, Peak& peak) {
  list_residents(problem, peak, [&](std::size_t buffer) { return problem.buffers()[buffer].name; });
}

void describe_peak(const Lowered& lowered, const PlannedGraph& planned, Peak& peak) {
  const Time position = peak.time - tick_of_step(0);
  // A block of in-place tensors goes by the name of the one that holds it at the time.
  std::vector<const Placement*> holders(lowered.problem.buffers().size());
  for (std::size_t i = 0; i < lowered.tensors.slots.size(); ++i) {
    const Placement& tensor = planned.tensors[i];
    if (tensor.alias != AliasKind::in_place || tensor.lower > position) continue;
    const Placement*& holder = holders[lowered.tensors.slots[i].buffer];
    if (holder == nullptr || holder->lower < tensor.lower) holder = &tensor;
  }
  list_residents(lowered.problem, peak, [&](std::size_t buffer) {
    return holders[buffer] != nullptr ? holders[buffer]->name
                                      : lowered.problem.buffers()[buffer].name;
  });
}

void describe_peak(const detail::ProblemData& parts, std::span<const Buffer> named,
                   std::span<const Bytes> offsets, Peak& peak) {
  std::vector<std::pair<Box, std::size_t>> live;
  for (std::size_t i = 0; i < named.size(); ++i) {
    // Shared state has no boxes of its own.
    if (parts.buffers[i].bytes == 0 && named[i].bytes > 0)
      peak.residents.push_back({named[i].name, named[i].bytes});
    for (const Box& box : parts.boxes[i]) live.emplace_back(box.lifted(offsets[i]), i);
  }
  for (const auto& [box, buffer] : visible_at(peak.time, std::move(live))) {
    peak.residents.push_back({named[buffer].name, box.end - box.begin});
  }
  std::ranges::stable_sort(peak.residents, std::greater<>(), &Peak::Resident::bytes);
}

void find_peak_step(const PlannedGraph& planned, Peak& peak) {
  const Time position = peak.time - tick_of_step(0);
  const std::vector<Step>& steps = planned.steps;
  if (position >= 0 && position < std::ssize(steps)) {
    peak.operator_name = steps[static_cast<std::size_t>(position)].name;
  }
  peak.time = std::max<Time>(position, 0);
}

}  // namespace memplan
