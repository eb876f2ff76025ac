#include "state.hpp"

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
    count += context.references + context.memory.block_count() + context.modules.size();
  }
  return count;
}

std::uint64_t bytes_allocated(int gpu) { return state().contexts.at(gpu).memory.bytes_allocated(); }

}  // namespace test_driver
