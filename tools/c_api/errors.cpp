#include "c_api/errors.hpp"

#include <new>
#include <string>

#include "memplan/basics.hpp"

struct memplan_error {
  std::string message;
};

namespace memplan::c_api {
namespace {

constexpr const char* out_of_memory = "out of memory; free some, or use a smaller input";

memplan_status status_of(ErrorKind kind) noexcept {
  switch (kind) {
    case ErrorKind::bad_input:
      return MEMPLAN_BAD_INPUT;
    case ErrorKind::wrong_plan:
      return MEMPLAN_WRONG_PLAN;
    case ErrorKind::device:
      return MEMPLAN_DEVICE_FAILURE;
  }
  return MEMPLAN_OTHER_FAILURE;
}

memplan_status report(memplan_status status, const char* message, memplan_error** error) noexcept {
  if (error == nullptr) return status;
  try {
    *error = new memplan_error{message};
  } catch (const std::bad_alloc&) {
    *error = nullptr;
  }
  return status;
}

}  // namespace

memplan_status report_exception(memplan_error** error) noexcept {
  try {
    throw;
  } catch (const Error& fault) {
    return report(status_of(fault.kind()), fault.what(), error);
  } catch (const NoSuchTensor& fault) {
    return report(MEMPLAN_NO_SUCH_TENSOR, fault.what(), error);
  } catch (const std::bad_alloc&) {
    return report(MEMPLAN_OUT_OF_MEMORY, out_of_memory, error);
  } catch (const std::exception& fault) {
    return report(MEMPLAN_OTHER_FAILURE, fault.what(), error);
  } catch (...) {
    return report(MEMPLAN_OTHER_FAILURE, "a callback threw an exception; make it return", error);
  }
}

}  // namespace memplan::c_api

const char* memplan_error_message(const memplan_error* error) {
  if (error == nullptr) return "no message: the call succeeded, or had no memory left for one";
  return error->message.c_str();
}

void memplan_error_destroy(memplan_error* error) { delete error; }
