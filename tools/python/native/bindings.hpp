#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <string_view>

#include "memplan/planner.hpp"

// The private module `memplan._native`. The package's Python files are its public face.
namespace memplan::python {

namespace nb = nanobind;

/// Releases the GIL while it lives. Unlike nanobind's, it lets a daemon thread outlast Python.
class Unlocked {
 public:
  Unlocked() : thread_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* thread_;
};

using WithoutGil = nb::call_guard<Unlocked>;

[[nodiscard]] inline std::string_view view_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// The result of a long call that gives bytes.
template <class Call>
[[nodiscard]] nb::bytes unlocked_bytes(Call call) {
  std::string bytes;
  {
    const Unlocked unlocked;
    bytes = call();
  }
  return nb::bytes(bytes.data(), bytes.size());
}

void bind_diagnostics(nb::module_& module);
void bind_link(nb::module_& module);
void bind_inputs(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_planning(nb::module_& module);
void bind_advice(nb::module_& module);
void bind_verifying(nb::module_& module);
void bind_arenas(nb::module_& module);

/// The package gives only names that an option has.
[[nodiscard]] inline OptionId option_named(std::string_view name) {
  auto option = OptionId{};
  while (name_of(option) != name) option = static_cast<OptionId>(static_cast<int>(option) + 1);
  return option;
}

}  // namespace memplan::python
