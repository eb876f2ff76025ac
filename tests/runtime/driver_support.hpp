#pragma once

#include <algorithm>
#include <string_view>

#include "support.hpp"
#include "test_driver/control.hpp"

namespace memplan::testing {

/// A fixture: the test driver has its default settings before and after, and nothing leaks.
class FreshDriver {
 public:
  FreshDriver() { test_driver::configure({}); }
  FreshDriver(const FreshDriver&) = delete;
  FreshDriver& operator=(const FreshDriver&) = delete;
  ~FreshDriver() {
    CHECK(test_driver::resources_held() == 0);
    test_driver::configure({});
  }
};

inline std::ptrdiff_t times_called(std::string_view symbol) {
  return std::count(test_driver::calls().begin(), test_driver::calls().end(), symbol);
}

/// Runs `action` once for each driver call that it makes, with that call failing. Nothing may leak,
/// and the failure must be reported unless it came while something was being given back.
template <class Action>
void fail_each_call(Action action) {
  test_driver::configure({});
  action();
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `configure` empties the original.
  const std::vector<std::string_view> calls = test_driver::calls();
  for (std::size_t index = 0; index < calls.size(); ++index) {
    CAPTURE(index);
    const auto gives_back = [&](std::size_t at) {
      return calls[at] == "cuMemFree_v2" || calls[at] == "cuModuleUnload" ||
             calls[at] == "cuCtxPopCurrent_v2" || calls[at] == "cuDevicePrimaryCtxRelease_v2";
    };
    test_driver::configure({.failing_call = index + 1});
    if (gives_back(index) || (calls[index] == "cuCtxPushCurrent_v2" && gives_back(index + 1))) {
      action();
    } else {
      check_fails(action, ErrorKind::device, {calls[index], "CUDA_ERROR_UNKNOWN"});
    }
    CHECK(test_driver::resources_held() == 0);
  }
}

}  // namespace memplan::testing
