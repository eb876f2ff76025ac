#pragma once

#include <array>
#include <list>
#include <string_view>
#include <vector>

#include "control.hpp"
#include "cuda/driver.hpp"
#include "device_memory.hpp"
#include "exercise/pattern.hpp"

// What the driver's opaque handles point to.

struct CUfunc_st {
  CUmod_st* module = nullptr;
};

struct CUmod_st {
  CUfunc_st fill{this};
  CUfunc_st check{this};
  memplan::pattern::Damage damage{};
};

struct CUctx_st {
  int gpu = 0;
  std::size_t references = 0;
  test_driver::DeviceMemory memory;
  std::list<CUmod_st> modules;
};

namespace test_driver {

struct State {
  Settings settings;
  bool initialised = false;
  std::vector<std::string_view> calls;
  /// The primary context of each GPU.
  std::array<CUctx_st, 8> contexts;
};

[[nodiscard]] State& state();

/// This thread's.
[[nodiscard]] std::vector<CUctx_st*>& context_stack();

[[nodiscard]] CUctx_st& current_context();

/// Logs a call, and returns the failure that was set up for it, or success.
[[nodiscard]] memplan::cuda::Result enter(std::string_view symbol);

}  // namespace test_driver
