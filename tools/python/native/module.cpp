#include <unistd.h>

#include <cstring>
#include <exception>

#include "bindings.hpp"

namespace memplan::python {
namespace {

const char* class_name(ErrorKind kind) {
  if (kind == ErrorKind::wrong_plan) return "WrongPlanError";
  return kind == ErrorKind::device ? "DeviceError" : "BadInputError";
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A message may hold a path that is not UTF-8.
    const nb::bytes message(error.what(), std::strlen(error.what()));
    const nb::object type = nb::module_::import_("memplan._errors").attr(class_name(error.kind()));
    PyErr_SetObject(type.ptr(), message.attr("decode")("utf-8", "backslashreplace").ptr());
  }
}

}  // namespace

Unlocked::~Unlocked() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // An exiting Python ends the thread by unwinding it, which would abort the process here.
    for (;;) pause();
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it.
NB_MODULE(_native, module) {
  // Another library may keep an arena's tensor until the process ends, which is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = MEMPLAN_VERSION;
  bind_inputs(module);
  bind_plans(module);
  bind_planning(module);
  bind_arenas(module);
}

}  // namespace memplan::python
