#include "bindings.hpp"
#include "memplan/plan_builder.hpp"
#include "memplan/verify_files.hpp"

namespace memplan::python {
namespace {

using Judged = std::variant<Plan, InputFile, EmbeddedPlan>;

/// Python gathers all of its options in a `PlanOptions`.
template <class Given>
std::vector<Violation> judge(const Given& input, const Judged& plan, const PlanOptions& options) {
  const VerifyOptions guarantees{.alignment = options.alignment,
                                 .aliasing = options.aliasing,
                                 .input_policy = options.input_policy,
                                 .on_diagnostic = options.on_diagnostic,
                                 .memories = options.memories,
                                 .reserved = options.reserved};
  return verify_files(input, plan, guarantees).violations;
}

Plan build(const PlanBuilder& builder, std::string strategy, std::optional<Bytes> arena_bytes,
           const PlanOptions& options) {
  return builder.build({.strategy = std::move(strategy),
                        .arena_bytes = arena_bytes,
                        .alignment = options.alignment.value_or(1),
                        .aliasing = options.aliasing,
                        .input_policy = options.input_policy,
                        .memories = options.memories});
}

}  // namespace

void bind_verifying(nb::module_& module) {
  nb::class_<EmbeddedPlan>(module, "EmbeddedPlan").def(nb::init<>());
  module.def("verify", judge<InputFiles>, WithoutGil());
  module.def("verify", judge<Input>, WithoutGil());

  nb::class_<PlanBuilder>(module, "PlanBuilder")
      .def(nb::init<Input>())
      .def("place",
           nb::overload_cast<std::string, Bytes, std::optional<Bytes>, std::size_t>(
               &PlanBuilder::place),
           nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("set_memory", &PlanBuilder::set_memory)
      .def("set_order", &PlanBuilder::set_order)
      .def("build", build, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace memplan::python
