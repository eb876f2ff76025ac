// The symbols of libcuda.so.1 for streams, events, and the work that is queued on streams.

#include <cstring>
#include <mutex>

#include "misuse.hpp"
#include "state.hpp"

using namespace memplan::cuda;
using namespace test_driver;

extern "C" {

Result cuStreamCreate(Stream* stream, unsigned flags) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuStreamCreate")) return failure;
  require(flags == stream_non_blocking, "only non-blocking streams are modelled");
  *stream = &current_context().streams.emplace_back();
  return success;
}

Result cuStreamDestroy_v2(Stream stream) {
  const std::scoped_lock lock(state().mutex);
  const Result result = enter("cuStreamDestroy_v2");
  end_of(stream).reach();
  current_context().streams.remove_if([&](const CUstream_st& own) { return &own == stream; });
  return result;
}

Result cuStreamSynchronize(Stream stream) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuStreamSynchronize")) return failure;
  end_of(stream).reach();
  return success;
}

Result cuCtxSynchronize() {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuCtxSynchronize")) return failure;
  for (const CUstream_st& stream : current_context().streams) end_of(&stream).reach();
  return success;
}

Result cuStreamWaitEvent(Stream stream, Event event, unsigned flags) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuStreamWaitEvent")) return failure;
  require(flags == 0, "only plain waits are modelled");
  enqueue(stream, [point = own_event(event).point] { point.reach(); });
  return success;
}

Result cuEventCreate(Event* event, unsigned flags) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuEventCreate")) return failure;
  require(flags == event_disable_timing, "only events without timing are modelled");
  *event = &current_context().events.emplace_back();
  return success;
}

Result cuEventDestroy_v2(Event event) {
  const std::scoped_lock lock(state().mutex);
  const Result result = enter("cuEventDestroy_v2");
  const CUevent_st* const doomed = &own_event(event);
  current_context().events.remove_if([&](const CUevent_st& own) { return &own == doomed; });
  return result;
}

Result cuEventRecord(Event event, Stream stream) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuEventRecord")) return failure;
  own_event(event).point = end_of(stream);
  return success;
}

Result cuEventSynchronize(Event event) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuEventSynchronize")) return failure;
  own_event(event).point.reach();
  return success;
}

Result cuMemsetD8Async(Address address, unsigned char value, std::size_t bytes, Stream stream) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuMemsetD8Async")) return failure;
  DeviceMemory* const memory = &current_context().memory;
  enqueue(stream, [=] { std::memset(memory->translate(address, bytes), value, bytes); });
  return success;
}

Result cuMemAllocAsync(Address* address, std::size_t bytes, Stream /*stream*/) {
  const std::scoped_lock lock(state().mutex);
  if (const Result failure = enter("cuMemAllocAsync")) return failure;
  return allocate(address, bytes);
}

Result cuMemFreeAsync(Address address, Stream stream) {
  const std::scoped_lock lock(state().mutex);
  const Result result = enter("cuMemFreeAsync");
  DeviceMemory* const memory = &current_context().memory;
  enqueue(stream, [=] { memory->free(address); });
  return result;
}

}  // extern "C"
