#include "bindings.hpp"

namespace memplan::python {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it.
NB_MODULE(_native, module) {
  // Another library may keep an arena's tensor until the process ends, which is no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = MEMPLAN_VERSION_STRING;
  bind_diagnostics(module);
  bind_link(module);
  bind_inputs(module);
  bind_plans(module);
  bind_planning(module);
  bind_advice(module);
  bind_verifying(module);
  bind_arenas(module);
}

}  // namespace memplan::python
