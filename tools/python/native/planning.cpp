#include "bindings.hpp"
#include "common/flags.hpp"
#include "link.hpp"
#include "memplan/compare.hpp"
#include "memplan/fit.hpp"
#include "memplan/tflite_micro.hpp"

namespace memplan::python {
namespace {

/// Reads an option, known by its name, as the command line reads its flag.
void set_named(PlanOptions& options, std::string_view name, std::string_view text) {
  set_option(options, option_named(name), text);
}

Comparison compare_until_abandoned(const Input& input,
                                   std::optional<std::vector<std::string>> strategies,
                                   std::string baseline, const PlanOptions& options,
                                   const Link& link) {
  const auto stop_if_abandoned = [&](const std::string& /*strategy*/) {
    if (link.is_abandoned()) throw Error("the comparison was interrupted");
  };
  return compare(input, {.strategies = std::move(strategies),
                         .baseline = std::move(baseline),
                         .planning = options,
                         .on_start = stop_if_abandoned});
}

std::optional<Diagnostic> error_of(const Trial& trial) {
  if (!trial.error) return std::nullopt;
  return trial.error->diagnostic();
}

void bind_results(nb::module_& module) {
  nb::class_<Outcome>(module, "Outcome")
      .def_ro("plan", &Outcome::plan, nb::rv_policy::copy)
      .def_ro("lower_bound", &Outcome::lower_bound)
      .def_ro("best_arena", &Outcome::best_arena)
      .def_prop_ro("is_impossible", [](const Outcome& of) { return of.fit == Fit::impossible; });

  nb::class_<Fitted>(module, "Fitted")
      .def_ro("input", &Fitted::input, nb::rv_policy::copy)
      .def_ro("outcome", &Fitted::outcome);

  nb::class_<Trial>(module, "Trial")
      .def_ro("strategy", &Trial::strategy)
      .def_ro("plan", &Trial::plan, nb::rv_policy::copy)
      .def_prop_ro("error", error_of)
      .def_ro("seconds", &Trial::seconds);

  nb::class_<Comparison>(module, "Comparison")
      .def_ro("lower_bound", &Comparison::lower_bound)
      .def_ro("traffic_bound", &Comparison::traffic_bound)
      .def_ro("trials", &Comparison::trials)
      .def("csv", [](const Comparison& of) { return comparison_csv({&of, 1}, flag_spelling); })
      .def("json", [](const Comparison& of) { return comparison_json({&of, 1}, flag_spelling); })
      .def("text", [](const Comparison& of) { return comparison_text(of, flag_spelling); });
}

void bind_micro_model(nb::module_& module) {
  nb::class_<MicroModel>(module, "MicroModel")
      .def_prop_ro("graph", &MicroModel::graph, nb::rv_policy::copy)
      .def("bytes_without_plan", &MicroModel::bytes_without_plan)
      .def("note_if_no_gain", &MicroModel::note_if_no_gain)
      .def("with_plan", [](const MicroModel& model, const Plan& plan) {
        return unlocked_bytes([&] { return model.with_plan(plan); });
      });
  module.def(
      "open_micro_model",
      [](const InputFiles& given, const PlanOptions& options) {
        return MicroModel(given.files.at(0), given.options, options);
      },
      WithoutGil());
}

}  // namespace

void bind_planning(nb::module_& module) {
  nb::class_<PlanOptions>(module, "PlanOptions")
      .def(nb::init<>())
      .def("set", set_named)
      .def_ro("capacity", &PlanOptions::capacity);
  bind_results(module);
  bind_micro_model(module);
  module.def("strategy_names", strategy_names);
  module.def("plan", plan_input, WithoutGil());
  module.def("fit_dim", fit_dim, WithoutGil());
  module.def("compare", compare_until_abandoned, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), WithoutGil());
}

}  // namespace memplan::python
