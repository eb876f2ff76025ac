#pragma once

#include <array>
#include <list>
#include <mutex>
#include <string_view>
#include <vector>

#include "control.hpp"
#include "cuda/driver.hpp"
#include "device_memory.hpp"
#include "exercise/pattern.hpp"
#include "work_queue.hpp"

// What the driver's opaque handles point to.

struct CUfunc_st {
  CUmod_st* module = nullptr;
};

struct CUmod_st {
  CUfunc_st fill{this};
  CUfunc_st check{this};
  memplan::pattern::Damage damage{};
};

struct CUstream_st {
  std::shared_ptr<test_driver::WorkQueue> queue = std::make_shared<test_driver::WorkQueue>();
};

struct CUevent_st {
  test_driver::QueuePoint point;
};

struct CUctx_st {
  int gpu = 0;
  std::size_t references = 0;
  test_driver::DeviceMemory memory;
  std::list<CUmod_st> modules;
  std::list<CUstream_st> streams;
  std::list<CUevent_st> events;
};

namespace test_driver {

struct State {
  Settings settings;
  /// Each call holds it throughout.
  std::mutex mutex;
  bool initialised = false;
  std::vector<std::string_view> calls;
  /// The primary context of each GPU.
  std::array<CUctx_st, 8> contexts;
};

[[nodiscard]] State& state();

/// This thread's.
[[nodiscard]] std::vector<CUctx_st*>& context_stack();

[[nodiscard]] CUctx_st& current_context();

// These work in the current context, and abort for a stream or an event of another.

[[nodiscard]] memplan::cuda::Result allocate(Address* address, std::size_t bytes);

/// Work on the default stream runs at once.
void enqueue(CUstream_st* stream, std::function<void()> work);

/// The place after everything that is queued so far.
[[nodiscard]] QueuePoint end_of(const CUstream_st* stream);

[[nodiscard]] CUevent_st& own_event(CUevent_st* event);

/// Logs a call, and returns the failure that was set up for it, or success.
[[nodiscard]] memplan::cuda::Result enter(std::string_view symbol);

}  // namespace test_driver
