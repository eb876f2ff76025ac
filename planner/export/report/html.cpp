#include "memplan/report.hpp"

#include <fmt/core.h>

#include <array>

#include "base/json.hpp"
#include "base/messages.hpp"
#include "export/advice_table.hpp"
#include "export/peak/groups.hpp"
#include "export/report/arena_views.hpp"
#include "export/report/chart.hpp"
#include "export/report/page/page.hpp"
#include "model/plan_data.hpp"
#include "model/spellings.hpp"

// The page's data is JSON, which page/data.js reads. Sizes, offsets and times are strings, because
// a JavaScript number rounds them beyond 2^53.

namespace memplan {
namespace {

/// With no "<" in it, no name can end the script element that holds the data.
std::string name_json(std::string_view name) {
  std::string json;
  for (const char c : json_string(printable(name))) {
    if (c == '<') {
      json += "\\u003c";
    } else {
      json += c;
    }
  }
  return json;
}

template <class Range, class ToJson>
std::string list_json(const Range& items, ToJson to_json) {
  std::string json = "[";
  for (const auto& item : items) {
    if (json.size() > 1) json += ',';
    json += to_json(item);
  }
  return json + ']';
}

template <class Range>
std::string exact_list_json(const Range& numbers) {
  return list_json(numbers, [](auto number) { return fmt::format(R"("{}")", number); });
}

std::string tensor_json(const Placement& tensor, const Chart::Box& box) {
  const std::string alias =
      tensor.alias == AliasKind::none
          ? ""
          : fmt::format(R"(,"{}",{})", spelling(tensor.alias), tensor.alias_of);
  return fmt::format(R"([{},"{}","{}","{}","{}",{},{},{}{}])", name_json(tensor.name), tensor.bytes,
                     tensor.offset, tensor.lower, tensor.upper, box.left, box.right,
                     index_of(tensor.role), alias);
}

/// It is only drawn, so it need not be exact.
std::string piece_json(const Chart::Piece& piece) {
  return fmt::format(R"({{"left":{},"right":{},"bottom":{},"top":{}}})", piece.left, piece.right,
                     piece.begin, piece.end);
}

std::string step_json(const Step& step) {
  const auto waits = list_json(step.waits, [](std::uint32_t at) { return std::to_string(at); });
  return fmt::format(R"({{"name":{},"type":{},"stream":{},"waits":{}}})", name_json(step.name),
                     name_json(step.type), step.stream, waits);
}

std::string group_json(const PeakGroup& group) {
  return fmt::format(
      R"({{"label":{},"module":{},"shape":{},"dtypes":{},"bytes":"{}","members":{}}})",
      name_json(group.label), name_json(group.module), name_json(group.shape),
      name_json(group.dtypes), group.bytes,
      list_json(group.members, [](std::size_t at) { return std::to_string(at); }));
}

std::string facts_json(const TensorFacts& facts) {
  return list_json(std::array{facts.shape, facts.dtype, facts.module}, name_json);
}

/// The keys that say what the tensors are. A table of lifetimes does not know.
std::string explanation_json(const PlannedGraph& graph, const Chart& chart, const Graph* source) {
  if (graph.steps.empty()) return R"("facts":[],"byProducer":[],"byModule":[])";
  std::vector<std::string_view> names;
  names.reserve(graph.tensors.size());
  for (const Placement& tensor : graph.tensors) names.emplace_back(tensor.name);
  const std::vector<TensorFacts> facts = source != nullptr
                                             ? facts_about(names, detail::GraphData::of(*source))
                                             : facts_about(names, graph_behind(graph));
  std::vector<Peak::Resident> residents;
  std::vector<TensorFacts> of_residents;
  for (const Chart::Resident& resident : chart.residents) {
    residents.push_back({graph.tensors[resident.tensor].name, resident.bytes});
    of_residents.push_back(facts[resident.tensor]);
  }
  return fmt::format(R"("facts":{},"byProducer":{},"byModule":{})", list_json(facts, facts_json),
                     list_json(group_by_producer(residents, of_residents), group_json),
                     list_json(group_by_module(residents, of_residents), group_json));
}

std::string resident_json(const Chart::Resident& resident) {
  return fmt::format(
      R"({{"tensor":{},"bytes":"{}","isForCaller":{},"readers":{}}})", resident.tensor,
      resident.bytes, resident.is_for_caller,
      list_json(resident.readers, [](std::size_t at) { return std::to_string(at); }));
}

std::string graph_json(const PlannedGraph& graph, const Chart& chart, const Graph* source) {
  auto box = chart.boxes.begin();
  const std::string tensors = list_json(
      graph.tensors, [&](const Placement& tensor) { return tensor_json(tensor, *box++); });
  std::vector<std::string> recomputed;
  std::vector<std::string> slices;
  std::vector<std::string> shapes;
  for (std::size_t i = 0; i < chart.boxes.size(); ++i) {
    if (chart.boxes[i].is_recomputed) recomputed.push_back(std::to_string(i));
    if (chart.boxes[i].is_slice) slices.push_back(std::to_string(i));
    if (const auto& pieces = chart.boxes[i].pieces)
      shapes.push_back(fmt::format("[{},{}]", i, list_json(*pieces, piece_json)));
  }
  return fmt::format(
      R"({{"title":{},"times":{},"live":{},"peak":{},"residents":{},"steps":{},"tensors":{},)"
      R"("recomputed":[{}],"slices":[{}],"shapes":[{}],{}}})",
      name_json(chart.title), exact_list_json(chart.times), exact_list_json(chart.live),
      chart.peak_column, list_json(chart.residents, resident_json),
      list_json(graph.steps, step_json), tensors, join(recomputed, ","), join(slices, ","),
      join(shapes, ","), explanation_json(graph, chart, source));
}

/// These are only drawn, so they need not be exact.
std::string costs_json(const std::optional<Recomputation>& paid) {
  if (!paid) return "null";
  const auto point_json = [](const Recomputation::Point& point) {
    return fmt::format("[{},{}]", point.arena, point.extra_cost_percent);
  };
  return fmt::format(R"({{"extra":{},"without":{},"curve":{}}})", paid->extra_cost_percent,
                     paid->bytes_without, list_json(paid->bound_curve, point_json));
}

std::string range_json(const ReservedRange& range) {
  return fmt::format(R"({{"bottom":{},"top":{}}})", range.offset, range.offset + range.bytes);
}

std::string memory_json(const ArenaView& view) {
  if (!view.memory) return "null";
  return fmt::format(R"({{"isFirst":{},"name":{},"usage":{},"traffic":{}}})",
                     view.memory->name == view.plan.memories().front().name,
                     name_json(view.memory->name), name_json(usage_text(*view.memory)),
                     name_json(traffic_text(view.plan)));
}

std::string view_json(const ArenaView& view, std::string_view label) {
  const Plan& plan = view.plan;
  const std::vector<Chart> charts = charts_of(plan);
  const std::vector<Graph>& sources = detail::PlanData::of(plan).planned_from;
  const std::string graphs = list_json(plan.graphs(), [&](const PlannedGraph& graph) {
    const auto index = static_cast<std::size_t>(&graph - plan.graphs().data());
    return graph_json(graph, charts[index], index < sources.size() ? &sources[index] : nullptr);
  });
  return fmt::format(R"({{"label":{},"arena":"{}","bound":"{}","caveat":{},"costs":{},)"
                     R"("memory":{},"reserved":{},"hungriest":{},"graphs":{}}})",
                     name_json(label), plan.arena_bytes(), plan.lower_bound(),
                     name_json(caveat_of(plan).text()), costs_json(plan.recomputation()),
                     memory_json(view), list_json(view.reserved, range_json), hungriest(charts),
                     graphs);
}

/// An entry for each of its arenas.
std::string labelled_json(const LabelledPlan& labelled) {
  std::vector<std::string> views;
  for (const ArenaView& view : arena_views(labelled.plan))
    views.push_back(view_json(view, labelled.label));
  return join(views, ",");
}

std::string row_json(const AdviceRow& row) {
  return list_json(std::array{row.options, row.arena, row.saving, join(row.duties, " ")},
                   name_json);
}

std::string page_of(std::span<const LabelledPlan> plans, std::string_view advice_json) {
  return fmt::format(R"({}{{"roles":{},"advice":{},"plans":{}}}{})", page_before_data,
                     list_json(spellings<Role>, name_json), advice_json,
                     list_json(plans, labelled_json), page_after_data);
}

}  // namespace

std::string advice_html(const Advice& advice, OptionSpeller spell) {
  const LabelledPlan labelled{advice.plan.strategy(), advice.plan};
  return page_of({&labelled, 1}, fmt::format(R"({{"rows":{},"verdict":{}}})",
                                             list_json(advice_rows(advice, spell), row_json),
                                             list_json(advice_verdict(advice, spell), name_json)));
}

std::string report_html(std::span<const LabelledPlan> plans) {
  if (plans.empty()) throw Error("there is no plan to draw");
  return page_of(plans, "null");
}

}  // namespace memplan
