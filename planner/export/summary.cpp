#include "export/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/arithmetic.hpp"
#include "base/json.hpp"
#include "base/messages.hpp"
#include "export/peak/peak_text.hpp"
#include "memplan/report.hpp"
#include "memplan/text.hpp"
#include "model/addresses.hpp"
#include "model/plan_data.hpp"
#include "model/title.hpp"

namespace memplan {
namespace {

constexpr std::size_t graphs_shown = 4;

/// With bytes of its own for every tensor of every graph, but for views and shared state.
Bytes no_reuse_bytes(const Plan& plan) {
  std::map<Bytes, Bytes> state_by_offset;
  Bytes total = 0;
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      const Bytes bytes =
          tensor.alias == AliasKind::view ? 0 : align_up(tensor.bytes, plan.alignment());
      if (tensor.role == Role::state) {
        Bytes& most = state_by_offset[address_of(tensor.memory, tensor.offset)];
        most = std::max(most, bytes);
      } else {
        total += bytes;
      }
    }
  }
  for (const auto& [offset, bytes] : state_by_offset) total += bytes;
  return total;
}

/// Of the graph that has most: buckets of one model share their weights.
Bytes external_bytes(const Plan& plan) {
  Bytes most = 0;
  for (const PlannedGraph& graph : plan.graphs()) most = std::max(most, graph.external_bytes);
  return most;
}

std::string json_number(std::optional<Bytes> bytes) {
  return bytes ? std::to_string(*bytes) : "null";
}

std::string_view status_of(const Plan& plan) { return plan.is_optimal() ? "optimal" : "feasible"; }

std::string row(std::string_view label, Bytes bytes, std::string_view remark) {
  return fmt::format("  {:<12} {:>11}   {}\n", label, human_bytes(bytes), remark);
}

std::string title(const PlannedGraph& graph) { return printable(title_of(graph)); }

std::string headline(const PlannedGraph& graph) {
  std::size_t views = 0;
  std::size_t in_place = 0;
  bool is_graph = !graph.order.empty();
  for (const Placement& tensor : graph.tensors) {
    if (tensor.alias == AliasKind::view && tensor.role != Role::inner) ++views;
    if (tensor.alias == AliasKind::in_place) ++in_place;
    is_graph = is_graph || tensor.role != Role::intermediate;
  }
  if (!is_graph) {
    return fmt::format("{}: {}\n", title(graph), counted(graph.tensors.size(), "buffer"));
  }
  std::string others;
  if (has_slices_or_overlaps(graph)) {
    const std::vector<Alias> aliases = all_aliases(graph);
    for (const AliasKind kind : {AliasKind::slice, AliasKind::overlap}) {
      const auto count = static_cast<std::size_t>(std::ranges::count(aliases, kind, &Alias::kind));
      if (count > 0) others += ", " + counted(count, name_of(kind));
    }
  }
  if (!graph.bounded.empty()) others += fmt::format(", {} at the worst case", graph.bounded.size());
  return fmt::format(
      "{}: {}, {} ({}, {} in place{})\n", title(graph),
      counted(graph.order.size(), find_reruns(graph.order).empty() ? "operator" : "step"),
      counted(graph.tensors.size(), "tensor"), counted(views, "view"), in_place, others);
}

std::string headlines(const Plan& plan, std::size_t hungriest) {
  const std::span<const PlannedGraph> graphs = plan.graphs();
  std::string text;
  for (const PlannedGraph& graph : graphs.first(std::min(graphs.size(), graphs_shown))) {
    text += headline(graph);
  }
  if (graphs.size() > 1) {
    text += fmt::format("{} graphs share the arena. The one with the highest peak is {}.\n",
                        graphs.size(), title(graphs[hungriest]));
  }
  return text;
}

std::string_view words_for(CostBasis basis) {
  if (basis == CostBasis::measured) return "measured times";
  if (basis == CostBasis::bytes) return "costs estimated from bytes";
  if (basis == CostBasis::operations) return "costs estimated from operations and bytes";
  return "the graph's costs";
}

std::string arena_rows(const Plan& plan) {
  const Bytes gap = plan.arena_bytes() - plan.lower_bound();
  const std::string verdict =
      gap == 0 ? "optimal" : percent_of(gap, plan.lower_bound()) + " above the bound";
  return row("lower bound", plan.lower_bound(), fmt::format("{} bytes", plan.lower_bound())) +
         row("gap", gap, verdict + caveat_of(plan).text());
}

std::string cost_rows(const Plan& plan, const Recomputation& paid) {
  const auto cost_row = [](std::string_view label, double cost, std::string_view remark) {
    return fmt::format("  {:<12} {:>10.2f}%   {}\n", label, cost, remark);
  };
  std::ptrdiff_t reruns = 0;
  for (const PlannedGraph& graph : plan.graphs())
    reruns += std::ranges::count(find_reruns(graph.order), true);
  std::string text = paid.capacity ? "" : arena_rows(plan);
  text += cost_row("extra cost", paid.extra_cost_percent,
                   fmt::format("in {}, by {}", counted(static_cast<std::size_t>(reruns), "rerun"),
                               words_for(paid.cost_basis)));
  std::string verdict = "no plan within this arena can cost less than this";
  if (paid.capacity) {
    verdict = plan.is_optimal() ? "optimal" : "no plan that fits can cost less than this";
    verdict += caveat_of(plan).text();
  }
  text += cost_row("cost bound", paid.extra_cost_bound, verdict);
  const Bytes saved = paid.bytes_without - std::min(paid.bytes_without, plan.arena_bytes());
  const std::string saving =
      saved > 0 ? "; recomputing saves " + percent_of(saved, paid.bytes_without) : "";
  return text + row("no reruns", paid.bytes_without, "at least" + saving);
}

std::string cost_json(const Plan& plan) {
  const std::optional<Recomputation>& paid = plan.recomputation();
  if (!paid) return {};
  return fmt::format(R"( "extra_cost_percent": {}, "extra_cost_bound": {}, "cost_basis": "{}",)",
                     paid->extra_cost_percent, paid->extra_cost_bound, name_of(paid->cost_basis));
}

std::string memory_rows(const Plan& plan, const Traffic& traffic) {
  std::vector<std::size_t> counts(plan.memories().size());
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) ++counts[tensor.memory];
  }
  std::string text;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const PlannedMemory& memory = plan.memories()[i];
    const std::string limit = memory.capacity ? fmt::format(" of {}", *memory.capacity) : "";
    text += row(
        memory.name, memory.arena_bytes,
        fmt::format("{}{} bytes, for {}", memory.arena_bytes, limit, counted(counts[i], "tensor")));
  }
  if (counts.size() == 1) return text + arena_rows(plan);
  std::string verdict = traffic.is_optimal ? "optimal" : "no plan can have less traffic than this";
  if (traffic.bound < traffic.bytes) {
    verdict = traffic.bound == 0
                  ? "nothing is proved"
                  : "the plan is " + percent_of(traffic.bytes - traffic.bound, traffic.bound) +
                        " above it";
  }
  text += row("traffic", traffic.bytes,
              fmt::format("{} bytes outside {}, by {}", traffic.bytes, plan.memories().front().name,
                          plan.strategy()));
  return text + row("its bound", traffic.bound, verdict + caveat_of(plan).text());
}

std::string memories_json(const Plan& plan) {
  const std::optional<Traffic>& traffic = plan.traffic();
  if (!traffic) return {};
  std::vector<std::string> memories;
  for (const PlannedMemory& memory : plan.memories()) {
    memories.push_back(fmt::format(
        R"({{"name": {}, "arena_bytes": {}, "alignment": {}, "base_alignment": {}{}}})",
        json_string(memory.name), memory.arena_bytes, memory.alignment, memory.base_alignment,
        memory.capacity ? fmt::format(R"(, "capacity": {})", *memory.capacity) : ""));
  }
  return fmt::format("\n \"traffic\": {}, \"traffic_bound\": {}, \"memories\": [{}],",
                     traffic->bytes, traffic->bound, join(memories, ", "));
}

/// Titles and cells, each with a comma in front.
std::pair<std::string, std::string> further_columns(const Plan& plan) {
  if (const std::optional<Recomputation>& paid = plan.recomputation()) {
    return {",extra_cost_percent,extra_cost_bound",
            fmt::format(",{},{}", paid->extra_cost_percent, paid->extra_cost_bound)};
  }
  const std::optional<Traffic>& traffic = plan.traffic();
  if (!traffic) return {};
  std::pair<std::string, std::string> columns{
      ",traffic,traffic_bound", fmt::format(",{},{}", traffic->bytes, traffic->bound)};
  for (const PlannedMemory& memory : plan.memories()) {
    columns.first += fmt::format(",{}_arena_bytes", memory.name);
    columns.second += fmt::format(",{}", memory.arena_bytes);
  }
  return columns;
}

const Plan& plan_of(const Outcome& outcome) {
  if (!outcome.plan) throw Error("there is no plan to summarise");
  return *outcome.plan;
}

}  // namespace

std::string percent_of(Bytes part, Bytes whole) {
  const double value = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return value < 0.01 ? "under 0.01%" : fmt::format("{:.2f}%", value);
}

std::string summary_text(const Input& input, const Outcome& outcome,
                         std::optional<Bytes> bound_in_place) {
  const Plan& plan = plan_of(outcome);
  const Bytes no_reuse = no_reuse_bytes(plan);
  const Bytes arena = plan.arena_bytes();

  std::string text = headlines(plan, outcome.peak.graph);
  if (const auto& fitted = outcome.fitted_dim) {
    text += fmt::format("The largest {} that fits is {}; {}.\n", quote(fitted->name), fitted->value,
                        fitted->limit);
  }
  const std::optional<Recomputation>& paid = plan.recomputation();
  if (const std::optional<Traffic>& traffic = plan.traffic()) {
    text += memory_rows(plan, *traffic);
  } else {
    text += row("arena", arena, fmt::format("{} bytes, by {}", arena, plan.strategy()));
    text += paid ? cost_rows(plan, *paid) : arena_rows(plan);
  }
  if (const auto before = outcome.given_order_bound) {
    text +=
        row("given order", *before,
            fmt::format("{} bytes; {}", *before,
                        *before > arena ? "reordering saves " + percent_of(*before - arena, *before)
                                        : "no order was found that needs less"));
  }
  if (!paid) {
    text += row("no reuse", no_reuse,
                no_reuse > arena ? "the plan saves " + percent_of(no_reuse - arena, no_reuse)
                                 : "nothing saved");
  }
  text += row("external", external_bytes(plan), "the caller's, outside the arena");
  if (bound_in_place) {
    const std::string all = mention(OptionId::aliasing, "all");
    text += row("in place", *bound_in_place,
                *bound_in_place < arena
                    ? all + " would save up to " + percent_of(arena - *bound_in_place, arena)
                    : all + " would save nothing");
  }
  return text + peak_text(outcome.peak, input);
}

std::string summary_json(const Input& input, const Outcome& outcome,
                         std::optional<Bytes> bound_in_place) {
  const Plan& plan = plan_of(outcome);
  const Caveat caveat = caveat_of(plan);
  return fmt::format(
      R"({{"strategy": {}, "status": "{}", "arena_bytes": {}, "lower_bound": {},{}{}
 "no_reuse_bytes": {}, "external_bytes": {}, "alias_all_lower_bound": {},
 "given_order_lower_bound": {}, "dynamic_tensors": {}, "ignores_gaps": {},
 "peak": {}}}
)",
      json_string(plan.strategy()), status_of(plan), plan.arena_bytes(), plan.lower_bound(),
      outcome.fitted_dim ? fmt::format(R"( "fit": {},)", outcome.fitted_dim->value) : "",
      cost_json(plan) + memories_json(plan), no_reuse_bytes(plan), external_bytes(plan),
      json_number(bound_in_place), json_number(outcome.given_order_bound), caveat.dynamic_tensors,
      caveat.ignores_gaps, peak_json(outcome.peak, input));
}

std::string summary_csv(const Outcome& outcome) {
  const Plan& plan = plan_of(outcome);
  const Caveat caveat = caveat_of(plan);
  const auto [titles, cells] = further_columns(plan);
  return fmt::format(
      "strategy,status,arena_bytes,lower_bound,no_reuse_bytes,external_bytes,dynamic_tensors,"
      "ignores_gaps{}\n{},{},{},{},{},{},{},{}{}\n",
      titles, plan.strategy(), status_of(plan), plan.arena_bytes(), plan.lower_bound(),
      no_reuse_bytes(plan), external_bytes(plan), caveat.dynamic_tensors, caveat.ignores_gaps,
      cells);
}

}  // namespace memplan
