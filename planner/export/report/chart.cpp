#include "export/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "export/report/shapes.hpp"
#include "model/plan_data.hpp"
#include "model/title.hpp"

namespace memplan {
namespace {

/// The bytes that a tensor shares with all of its aliases.
struct Storage {
  Bytes bytes = 0;
  Time lower = std::numeric_limits<Time>::max();
  Time upper = std::numeric_limits<Time>::min();
};

/// For each tensor, where following its views ends, and unless `views_only` its writes in place.
std::vector<std::uint32_t> roots_of(std::span<const Placement> tensors, bool views_only) {
  std::vector<std::uint32_t> roots(tensors.size());
  std::iota(roots.begin(), roots.end(), 0U);
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const AliasKind alias = tensors[i].alias;
    if (alias == AliasKind::view || (alias == AliasKind::in_place && !views_only)) {
      roots[i] = tensors[i].alias_of;
    }
  }
  // Each round halves every chain.
  for (std::size_t reach = 1; reach < roots.size(); reach *= 2) {
    for (std::uint32_t& root : roots) root = roots[root];
  }
  return roots;
}

/// Indexed by root. The other entries stay empty.
std::vector<Storage> storages_of(std::span<const Placement> tensors,
                                 std::span<const std::uint32_t> roots, Bytes alignment) {
  std::vector<Storage> storages(tensors.size());
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const Placement& tensor = tensors[i];
    if (tensor.lower >= tensor.upper) continue;
    Storage& storage = storages[roots[i]];
    storage.lower = std::min(storage.lower, tensor.lower);
    storage.upper = std::max(storage.upper, tensor.upper);
    if (tensor.alias != AliasKind::view) {
      storage.bytes = std::max(storage.bytes, align_up(tensor.bytes, alignment));
    }
  }
  return storages;
}

std::vector<Time> times_of(const PlannedGraph& graph) {
  std::vector<Time> times(graph.order.empty() ? 0 : graph.order.size() + 1);
  std::iota(times.begin(), times.end(), 0);
  for (const Placement& tensor : graph.tensors) {
    times.push_back(tensor.lower);
    times.push_back(tensor.upper);
  }
  for (const Gap& gap : graph.gaps) times.insert(times.end(), {gap.lower, gap.upper});
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  if (times.size() < 2) return {0, 1};
  return times;
}

std::vector<Bytes> live_bytes(std::span<const Storage> storages, std::span<const Time> times) {
  // Changes first: a fall wraps around, and the running sum wraps back.
  std::vector<Bytes> live(times.size());
  for (const Storage& storage : storages) {
    if (storage.bytes == 0) continue;
    live[column_of(times, storage.lower)] += storage.bytes;
    live[column_of(times, storage.upper)] -= storage.bytes;
  }
  std::partial_sum(live.begin(), live.end(), live.begin());
  live.pop_back();
  return live;
}

std::vector<Chart::Box> boxes_of(std::span<const Placement> tensors, std::span<const Time> times) {
  std::vector<Chart::Box> boxes;
  boxes.reserve(tensors.size());
  for (const Placement& tensor : tensors) {
    boxes.push_back({static_cast<double>(column_of(times, tensor.lower)),
                     static_cast<double>(column_of(times, std::max(tensor.lower, tensor.upper)))});
  }
  const std::vector<std::uint32_t> owners = roots_of(tensors, true);
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i].alias != AliasKind::in_place || boxes[i].left == boxes[i].right) continue;
    boxes[i].left += 0.5;
    const std::uint32_t overwritten = owners[tensors[i].alias_of];
    if (tensors[overwritten].bytes <= tensors[i].bytes) {
      boxes[overwritten].right = std::min(boxes[overwritten].right, boxes[i].left);
    }
  }
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    boxes[i].right = std::max(boxes[i].left, std::min(boxes[i].right, boxes[owners[i]].right));
  }
  return boxes;
}

/// Keyed by root. Each goes by the name of the tensor that was last written to its bytes.
using Residents = std::map<std::uint32_t, Chart::Resident>;

void add_readers(std::span<const Step> steps, std::span<const std::uint32_t> roots, Time peak,
                 Residents& residents) {
  for (auto at = static_cast<std::size_t>(std::max<Time>(peak, 0)); at < steps.size(); ++at) {
    for (const auto* operands : {&steps[at].inputs, &steps[at].updates}) {
      for (const std::uint32_t tensor : *operands) {
        const auto found = residents.find(roots[tensor]);
        if (found == residents.end()) continue;
        std::vector<std::size_t>& readers = found->second.readers;
        if (readers.empty() || readers.back() != at) readers.push_back(at);
      }
    }
  }
}

bool is_for_caller(Role role, InputPolicy inputs) {
  if (role == Role::input) return inputs == InputPolicy::keep;
  return role == Role::output || role == Role::input_output;
}

std::vector<Chart::Resident> residents_at(Time peak, const PlannedGraph& graph, InputPolicy inputs,
                                          std::span<const std::uint32_t> roots,
                                          std::span<const Storage> storages) {
  Residents residents;
  for (std::uint32_t i = 0; i < graph.tensors.size(); ++i) {
    const Storage& storage = storages[roots[i]];
    if (storage.bytes == 0 || peak < storage.lower || peak >= storage.upper) continue;
    const Chart::Resident root{roots[i], storage.bytes};
    Chart::Resident& resident = residents.try_emplace(roots[i], root).first->second;
    const Placement& tensor = graph.tensors[i];
    if (tensor.alias == AliasKind::in_place && tensor.lower <= peak &&
        tensor.lower >= graph.tensors[resident.tensor].lower) {
      resident.tensor = i;
    }
    if (is_for_caller(tensor.role, inputs)) resident.is_for_caller = true;
  }
  add_readers(graph.steps, roots, peak, residents);

  std::vector<Chart::Resident> sorted;
  sorted.reserve(residents.size());
  for (auto& [root, resident] : residents) sorted.push_back(std::move(resident));
  std::ranges::stable_sort(sorted, std::greater<>(), &Chart::Resident::bytes);
  return sorted;
}

Chart chart_of(const PlannedGraph& graph, const Plan& plan) {
  Chart chart{.title = title_of(graph), .times = times_of(graph)};

  std::vector<std::uint32_t> roots = roots_of(graph.tensors, false);
  std::vector<Storage> storages = storages_of(graph.tensors, roots, plan.alignment());
  chart.boxes = boxes_of(graph.tensors, chart.times);
  chart.live = live_bytes(storages, chart.times);
  // Rectangles count too much where something reuses the rest of an input that was overwritten.
  const bool has_shapes =
      !graph.gaps.empty() || has_slices_or_overlaps(graph) ||
      (!graph.steps.empty() && std::ranges::max(chart.live) > plan.arena_bytes());
  if (has_shapes) {
    roots = roots_of(graph.tensors, true);
    cut_into_pieces(graph, roots, chart);
    chart.live = covered_bytes(graph, chart, plan.alignment());
  }
  chart.peak_column =
      static_cast<std::size_t>(std::ranges::max_element(chart.live) - chart.live.begin());
  if (has_shapes) {
    const Time peak = chart.times[chart.peak_column];
    const std::vector<Bytes> shares = shares_of_peak(graph, chart, plan.alignment());
    for (std::size_t i = 0; i < shares.size(); ++i) storages[i] = {shares[i], peak, peak + 1};
  }
  chart.residents =
      residents_at(chart.times[chart.peak_column], graph, plan.input_policy(), roots, storages);
  for (const Chart::Resident& resident : chart.residents) {
    chart.boxes[resident.tensor].at_peak = true;
  }
  const std::vector<bool> is_rerun = find_reruns(graph.order);
  for (std::size_t at = 0; at < std::min(is_rerun.size(), graph.steps.size()); ++at) {
    for (const std::uint32_t output : graph.steps[at].outputs)
      chart.boxes[output].is_recomputed = is_rerun[at];
  }
  return chart;
}

}  // namespace

std::size_t column_of(std::span<const Time> times, Time time) {
  return static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
}

std::vector<Chart> charts_of(const Plan& plan) {
  std::vector<Chart> charts;
  for (const PlannedGraph& graph : plan.graphs()) {
    charts.push_back(chart_of(graph, plan));
  }
  return charts;
}

std::size_t hungriest(std::span<const Chart> charts) {
  return static_cast<std::size_t>(std::ranges::max_element(charts, {}, &Chart::peak_bytes) -
                                  charts.begin());
}

}  // namespace memplan
