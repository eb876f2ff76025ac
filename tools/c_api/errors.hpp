#pragma once

#include <stdexcept>

#include "memplan/memplan.h"

namespace memplan::c_api {

/// Becomes `MEMPLAN_NO_SUCH_TENSOR`.
struct NoSuchTensor : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Turns the exception that is being handled into a status and, if `error` is not null, an error.
[[nodiscard]] memplan_status report_exception(memplan_error** error) noexcept;

/// Runs the body of a C function, so that no exception leaves it.
template <class Body>
[[nodiscard]] memplan_status guarded(memplan_error** error, const Body& body) noexcept {
  if (error != nullptr) *error = nullptr;
  try {
    body();
    return MEMPLAN_OK;
  } catch (...) {
    return report_exception(error);
  }
}

}  // namespace memplan::c_api
