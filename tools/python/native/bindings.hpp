#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <variant>
#include <vector>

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

/// What can be planned: graphs that share an arena, or lifetimes.
using Subject = std::variant<std::vector<Graph>, Problem>;

/// A message as a `str`. It may hold a path that is not UTF-8.
[[nodiscard]] nb::object decoded(std::string_view message);

void bind_link(nb::module_& module);
void bind_inputs(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_planning(nb::module_& module);
void bind_arenas(nb::module_& module);

}  // namespace memplan::python
