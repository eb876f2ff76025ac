#include "bindings.hpp"
#include "columns.hpp"
#include "memplan/report.hpp"
#include "memplan/text.hpp"

namespace memplan::python {
namespace {

// A row holds the fields of the package's class for it, such as `Placement` or `Step`.

nb::list tensor_rows(const PlannedGraph& graph, const std::vector<std::string>& memories) {
  nb::list rows;
  for (const Placement& tensor : graph.tensors) {
    nb::dict row;
    row["name"] = tensor.name;
    row["bytes"] = tensor.bytes;
    row["offset"] = tensor.offset;
    row["lower"] = tensor.lower;
    row["upper"] = tensor.upper;
    row["role"] = name_of(tensor.role);
    const bool is_alias = tensor.alias != AliasKind::none;
    row["alias"] = is_alias ? nb::cast(name_of(tensor.alias)) : nb::none();
    row["alias_of"] = is_alias ? nb::cast(graph.tensors[tensor.alias_of].name) : nb::none();
    if (tensor.alias == AliasKind::overlap) row["lead"] = tensor.lead;
    if (!memories.empty()) row["memory"] = memories[tensor.memory];
    const bool varies = !graph.sizes.empty() && !graph.sizes[rows.size()].empty();
    if (varies) row["size"] = graph.sizes[rows.size()];
    rows.append(row);
  }
  for (const TiedTensor& tied : graph.tied) rows[tied.tensor]["home"] = tied.home;
  for (const std::uint32_t index : graph.bounded) rows[index]["is_bounded"] = true;
  return rows;
}

nb::tuple names_at(const PlannedGraph& graph, const std::vector<std::uint32_t>& indices) {
  nb::list names;
  for (const std::uint32_t index : indices) names.append(graph.tensors[index].name);
  return nb::tuple(names);
}

nb::dict extents_by_tensor(const PlannedGraph& graph) {
  nb::dict shapes;
  for (const auto& [name, shape] : graph.shapes) {
    const nb::list extents(nb::cast(shape.extents));
    for (const auto& [axis, text] : shape.named_extents) extents[axis] = text;
    shapes[nb::cast(name)] = nb::tuple(extents);
  }
  return shapes;
}

nb::list step_rows(const PlannedGraph& graph) {
  nb::list rows;
  for (const Step& step : graph.steps) {
    nb::dict row;
    row["name"] = step.name;
    row["type"] = step.type;
    row["inputs"] = names_at(graph, step.inputs);
    row["outputs"] = names_at(graph, step.outputs);
    row["updates"] = names_at(graph, step.updates);
    row["input_instances"] = nb::tuple(nb::cast(step.inputs));
    row["output_instances"] = nb::tuple(nb::cast(step.outputs));
    row["update_instances"] = nb::tuple(nb::cast(step.updates));
    row["stream"] = step.stream;
    row["waits"] = nb::tuple(nb::cast(step.waits));
    rows.append(row);
  }
  return rows;
}

nb::list copy_rows(const PlannedGraph& graph) {
  nb::list rows;
  for (const Copy& copy : graph.copies) rows.append(nb::make_tuple(copy.from, copy.to, copy.after));
  return rows;
}

nb::list alias_rows(const PlannedGraph& graph) {
  nb::list rows;
  for (const Alias& alias : all_aliases(graph))
    rows.append(nb::make_tuple(alias.tensor, name_of(alias.kind), alias.of, alias.lead));
  return rows;
}

nb::object recomputation_row(const Plan& plan) {
  const std::optional<Recomputation>& paid = plan.recomputation();
  if (!paid) return nb::none();
  nb::dict row;
  row["extra_cost_percent"] = paid->extra_cost_percent;
  row["extra_cost_bound"] = paid->extra_cost_bound;
  row["cost_basis"] = name_of(paid->cost_basis);
  row["bytes_without"] = paid->bytes_without;
  nb::list curve;
  for (const auto& [arena, cost] : paid->bound_curve) curve.append(nb::make_tuple(arena, cost));
  row["bound_curve"] = nb::tuple(curve);
  return row;
}

nb::list memory_rows(const Plan& plan) {
  nb::list rows;
  for (const PlannedMemory& memory : plan.memories()) {
    nb::dict row;
    row["name"] = memory.name;
    row["arena_bytes"] = memory.arena_bytes;
    row["alignment"] = memory.alignment;
    row["base_alignment"] = memory.base_alignment;
    row["capacity"] = memory.capacity;
    rows.append(row);
  }
  return rows;
}

nb::list reserved_rows(const Plan& plan) {
  nb::list rows;
  for (const auto& [memory, offset, bytes] : plan.reserved())
    rows.append(nb::make_tuple(memory, offset, bytes));
  return rows;
}

template <Bytes Traffic::* Field>
std::optional<Bytes> traffic_field(const Plan& plan) {
  const std::optional<Traffic>& traffic = plan.traffic();
  return traffic ? std::optional((*traffic).*Field) : std::nullopt;
}

std::string html_of(const std::vector<std::string>& labels, const std::vector<Plan>& plans) {
  std::vector<LabelledPlan> labelled;
  labelled.reserve(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) labelled.push_back({labels.at(i), plans[i]});
  return report_html(labelled);
}

}  // namespace

void bind_plans(nb::module_& module) {
  nb::class_<PlannedGraph>(module, "PlannedGraph")
      .def_ro("name", &PlannedGraph::name)
      .def_ro("dims", &PlannedGraph::dims)
      .def_ro("domain", &PlannedGraph::domain)
      .def("covers", covers)
      .def("sizes_at", sizes_at)
      .def_ro("signature", &PlannedGraph::signature)
      .def("shapes", extents_by_tensor)
      .def_ro("order", &PlannedGraph::order)
      .def_ro("dynamic", &PlannedGraph::dynamic)
      .def_ro("external_bytes", &PlannedGraph::external_bytes)
      .def("tensor_rows", tensor_rows)
      .def("alias_rows", alias_rows)
      .def("copy_rows", copy_rows)
      .def("step_rows", step_rows)
      .def("offsets",
           [](const PlannedGraph& graph) { return column_of(graph.tensors, &Placement::offset); });

  nb::class_<Plan>(module, "Plan")
      .def_prop_ro("arena_bytes", &Plan::arena_bytes)
      .def_prop_ro("lower_bound", &Plan::lower_bound)
      .def_prop_ro("is_optimal", &Plan::is_optimal)
      .def_prop_ro("traffic", traffic_field<&Traffic::bytes>)
      .def_prop_ro("traffic_bound", traffic_field<&Traffic::bound>)
      .def("memory_rows", memory_rows)
      .def("reserved_rows", reserved_rows)
      .def("recomputation_row", recomputation_row)
      .def_prop_ro("alignment", &Plan::alignment)
      .def_prop_ro("base_alignment", &Plan::base_alignment)
      .def_prop_ro("strategy", &Plan::strategy)
      .def_prop_ro("aliasing", [](const Plan& plan) { return name_of(plan.aliasing()); })
      .def_prop_ro("input_policy", [](const Plan& plan) { return name_of(plan.input_policy()); })
      .def_prop_ro("graph_count", [](const Plan& plan) { return plan.graphs().size(); })
      .def(
          "graph", [](const Plan& plan, std::size_t index) { return &plan.graphs()[index]; },
          nb::rv_policy::reference_internal)
      .def("caveat", [](const Plan& plan) { return caveat_of(plan).text(); })
      .def("at", plan_at, WithoutGil())
      .def("json", plan_json, WithoutGil())
      .def("svg", report_svg, WithoutGil())
      .def("export", export_plan, WithoutGil())
      .def("save", save_as, WithoutGil());

  module.def("load_plan", load_plan, WithoutGil());
  module.def("parse_plan", parse_plan, WithoutGil());
  module.def("report_html", html_of, WithoutGil());
  module.def("save_offsets", save_offsets, WithoutGil());
}

}  // namespace memplan::python
