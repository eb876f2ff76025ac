#include "state.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include "misuse.hpp"

namespace test_driver {
namespace {

template <class Number>
void read_variable(const char* name, Number& value) {
  if (const char* text = std::getenv(name)) value = static_cast<Number>(std::stoull(text));
}

Settings settings_from_environment() {
  Settings settings;
  read_variable("MEMPLAN_TEST_DRIVER_GPUS", settings.gpus);
  read_variable("MEMPLAN_TEST_DRIVER_OLD_GPUS", settings.old_gpus);
  read_variable("MEMPLAN_TEST_DRIVER_VERSION", settings.version);
  read_variable("MEMPLAN_TEST_DRIVER_CAPACITY", settings.capacity);
  read_variable("MEMPLAN_TEST_DRIVER_FAIL_CALL", settings.failing_call);
  return settings;
}

void write_to_log_file(std::string_view symbol) {
  static const char* const path = std::getenv("MEMPLAN_TEST_DRIVER_LOG");
  if (path == nullptr) return;
  static std::ofstream file(path);
  file << symbol << '\n' << std::flush;
}

template <class Item>
bool holds(const std::list<Item>& items, const Item* item) {
  return std::ranges::any_of(items, [&](const Item& own) { return &own == item; });
}

}  // namespace

State& state() {
  static State instance{.settings = settings_from_environment()};
  return instance;
}

std::vector<CUctx_st*>& context_stack() {
  thread_local std::vector<CUctx_st*> stack;
  return stack;
}

CUctx_st& current_context() {
  require(!context_stack().empty(), "this call needs a current context");
  require(context_stack().back()->references > 0, "the current context must still be retained");
  return *context_stack().back();
}

memplan::cuda::Result allocate(Address* address, std::size_t bytes) {
  DeviceMemory& memory = current_context().memory;
  require(bytes > 0, "an allocation needs some bytes");
  const std::uint64_t free = state().settings.capacity - memory.bytes_allocated();
  if (bytes > free) return memplan::cuda::out_of_memory;
  *address = memory.allocate(bytes);
  return memplan::cuda::success;
}

void enqueue(CUstream_st* stream, std::function<void()> work) {
  if (const auto queue = end_of(stream).queue) {
    queue->pending.push_back(std::move(work));
  } else {
    work();
  }
}

QueuePoint end_of(const CUstream_st* stream) {
  if (stream == nullptr) return {};
  require(holds(current_context().streams, stream), "a stream must be the current context's");
  return {stream->queue, stream->queue->started + stream->queue->pending.size()};
}

CUevent_st& own_event(CUevent_st* event) {
  require(holds(current_context().events, event), "an event must be the current context's");
  return *event;
}

memplan::cuda::Result enter(std::string_view symbol) {
  require(state().initialised || symbol == "cuInit", "cuInit must succeed first");
  state().calls.push_back(symbol);
  write_to_log_file(symbol);
  const bool fails = state().calls.size() == state().settings.failing_call;
  return fails ? state().settings.failure : memplan::cuda::success;
}

void configure(const Settings& settings) {
  state().settings = settings;
  state().calls.clear();
}

const std::vector<std::string_view>& calls() { return state().calls; }

std::size_t resources_held() {
  std::size_t count = context_stack().size();
  for (const CUctx_st& context : state().contexts) {
    count += context.references + context.memory.block_count() + context.modules.size() +
             context.streams.size() + context.events.size();
  }
  return count;
}

std::uint64_t bytes_allocated(int gpu) { return state().contexts.at(gpu).memory.bytes_allocated(); }

}  // namespace test_driver
