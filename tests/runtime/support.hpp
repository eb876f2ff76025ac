#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/device.hpp"
#include "memplan/plan.hpp"
#include "model/plan_data.hpp"

namespace memplan::testing {

/// Each test program defines this, and so runs the shared cases on its own device.
[[nodiscard]] Device device_under_test();

/// Ends the program with the status that Meson reports as a skip.
[[noreturn]] void skip_program(std::string_view reason);

void require_host_memory_or_skip(Bytes bytes);

/// One graph, in an arena that just holds it.
[[nodiscard]] detail::PlanData plan_data(std::vector<Placement> tensors,
                                         std::vector<Step> steps = {});

/// x -> first -> h -> second -> y, each of `bytes` bytes and side by side.
[[nodiscard]] detail::PlanData chain(Bytes bytes);

void check_mentions(const std::string& message, std::initializer_list<std::string_view> phrases);

/// Checks that `action` throws an `Error` of this kind with all of these phrases.
template <class Action>
void check_fails(Action action, ErrorKind kind, std::initializer_list<std::string_view> phrases) {
  try {
    static_cast<void>(action());
    FAIL_CHECK("no error was thrown");
  } catch (const Error& error) {
    CHECK(error.kind() == kind);
    check_mentions(error.what(), phrases);
  }
}

}  // namespace memplan::testing
