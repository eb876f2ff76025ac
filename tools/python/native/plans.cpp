#include "bindings.hpp"
#include "columns.hpp"
#include "common/plan_files.hpp"
#include "model/spellings.hpp"
#include "report/svg.hpp"

namespace memplan::python {
namespace {

// Rows are tuples in the order of the fields of the package's classes.

nb::list tensor_rows(const PlannedGraph& graph) {
  nb::list rows;
  for (const Placement& tensor : graph.tensors) {
    std::optional<std::string_view> alias;
    std::optional<std::string_view> base;
    if (tensor.alias != AliasKind::none) {
      alias = spelling(tensor.alias);
      base = graph.tensors[tensor.alias_of].name;
    }
    rows.append(nb::make_tuple(tensor.name, tensor.bytes, tensor.offset, tensor.lower, tensor.upper,
                               spelling(tensor.role), alias, base));
  }
  return rows;
}

nb::tuple names_at(const PlannedGraph& graph, const std::vector<std::uint32_t>& indices) {
  nb::list names;
  for (const std::uint32_t index : indices) names.append(graph.tensors[index].name);
  return nb::tuple(names);
}

nb::list step_rows(const PlannedGraph& graph) {
  nb::list rows;
  for (const Step& step : graph.steps) {
    rows.append(nb::make_tuple(step.name, step.type, names_at(graph, step.inputs),
                               names_at(graph, step.outputs), names_at(graph, step.updates),
                               step.stream, nb::tuple(nb::cast(step.waits))));
  }
  return rows;
}

}  // namespace

void bind_plans(nb::module_& module) {
  nb::class_<PlannedGraph>(module, "PlannedGraph")
      .def_ro("name", &PlannedGraph::name)
      .def_ro("dims", &PlannedGraph::dims)
      .def_ro("order", &PlannedGraph::order)
      .def_ro("dynamic", &PlannedGraph::dynamic)
      .def_ro("external_bytes", &PlannedGraph::external_bytes)
      .def("tensor_rows", tensor_rows)
      .def("step_rows", step_rows)
      .def("offsets",
           [](const PlannedGraph& graph) { return column_of(graph.tensors, &Placement::offset); });

  nb::class_<Plan>(module, "Plan")
      .def_prop_ro("arena_bytes", &Plan::arena_bytes)
      .def_prop_ro("lower_bound", &Plan::lower_bound)
      .def_prop_ro("alignment", &Plan::alignment)
      .def_prop_ro("base_alignment", &Plan::base_alignment)
      .def_prop_ro("strategy", &Plan::strategy)
      .def_prop_ro("graph_count", [](const Plan& plan) { return plan.graphs().size(); })
      .def(
          "graph", [](const Plan& plan, std::size_t index) { return &plan.graphs()[index]; },
          nb::rv_policy::reference_internal)
      .def("svg", report_svg, WithoutGil())
      .def("save", save_as_named, WithoutGil());

  module.def("load_plan", load_plan, WithoutGil());
}

}  // namespace memplan::python
