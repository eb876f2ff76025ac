#pragma once

// Streams and events. Their context must outlive them, and be current for everything but their
// destruction.

#include "cuda/context.hpp"
#include "cuda/driver.hpp"

namespace memplan::cuda {

/// A stream that does not synchronise with the default stream.
class OwnedStream {
 public:
  explicit OwnedStream(const PrimaryContext& context) : context_(context) {
    driver_.stream_create(&stream_, stream_non_blocking);
  }
  OwnedStream(const OwnedStream&) = delete;
  OwnedStream& operator=(const OwnedStream&) = delete;
  ~OwnedStream() { context_.release(driver_.stream_destroy, stream_); }

  [[nodiscard]] Stream handle() const noexcept { return stream_; }
  void synchronize() const { driver_.stream_synchronize(stream_); }

 private:
  const Driver& driver_ = driver();
  const PrimaryContext& context_;
  Stream stream_ = nullptr;
};

/// A point in a stream's work. One that was never recorded has passed.
class OwnedEvent {
 public:
  explicit OwnedEvent(const PrimaryContext& context) : context_(context) {
    driver_.event_create(&event_, event_disable_timing);
  }
  OwnedEvent(const OwnedEvent&) = delete;
  OwnedEvent& operator=(const OwnedEvent&) = delete;
  ~OwnedEvent() { context_.release(driver_.event_destroy, event_); }

  [[nodiscard]] Event handle() const noexcept { return event_; }
  void record(Stream stream) const { driver_.event_record(event_, stream); }
  /// The stream's later work waits for the latest `record`. The host does not.
  void hold_back(Stream stream) const { driver_.stream_wait_event(stream, event_, 0); }
  void synchronize() const { driver_.event_synchronize(event_); }

 private:
  const Driver& driver_ = driver();
  const PrimaryContext& context_;
  Event event_ = nullptr;
};

}  // namespace memplan::cuda
