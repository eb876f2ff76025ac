#include "bindings.hpp"
#include "common/flags.hpp"
#include "memplan/advise.hpp"
#include "memplan/report.hpp"

namespace memplan::python {
namespace {

std::vector<OptionId> options_named(const std::vector<std::string>& names) {
  std::vector<OptionId> options;
  options.reserve(names.size());
  for (const std::string& name : names) options.push_back(option_named(name));
  return options;
}

Advice advise_on(const std::variant<InputFiles, std::vector<Graph>, Problem>& given,
                 const PlanOptions& options, const std::vector<std::string>& settled) {
  const std::vector<OptionId> kept = options_named(settled);
  if (const auto* files = std::get_if<InputFiles>(&given)) return advise(*files, options, kept);
  if (const auto* problem = std::get_if<Problem>(&given))
    return advise_input(*problem, options, kept);
  return advise_input(std::get<std::vector<Graph>>(given), options, kept);
}

Diagnostic explain(const InputFiles* files, const Input& input, const PlanOptions& options,
                   const Outcome& outcome, const std::vector<std::string>& settled) {
  const std::vector<OptionId> kept = options_named(settled);
  return files != nullptr ? explain_no_fit(*files, input, options, outcome, kept)
                          : explain_no_fit(input, options, outcome, kept);
}

std::vector<std::pair<std::string, std::string>> named_options(const Lever& lever) {
  std::vector<std::pair<std::string, std::string>> pairs;
  pairs.reserve(lever.options.size());
  for (const auto& [option, value] : lever.options) pairs.emplace_back(name_of(option), value);
  return pairs;
}

}  // namespace

void bind_advice(nb::module_& module) {
  nb::class_<Lever>(module, "Lever")
      .def_prop_ro("options", named_options)
      .def_ro("duties", &Lever::duties)
      .def_ro("arena_bytes", &Lever::arena_bytes)
      .def_ro("extra_cost_percent", &Lever::extra_cost_percent);

  nb::class_<Advice>(module, "Advice")
      .def_prop_ro("arena_bytes", [](const Advice& of) { return of.plan.arena_bytes(); })
      .def_ro("levers", &Advice::levers)
      .def_ro("combined", &Advice::combined)
      .def_ro("fitting", &Advice::fitting)
      .def("text", [](const Advice& of) { return advice_text(of, flag_spelling); })
      .def("html", [](const Advice& of) { return advice_html(of, flag_spelling); });

  module.def("advise", advise_on, WithoutGil());
  module.def("explain_no_fit", explain, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), WithoutGil());
}

}  // namespace memplan::python
