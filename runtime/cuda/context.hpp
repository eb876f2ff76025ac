#pragma once

#include "cuda/driver.hpp"

namespace memplan::cuda {

/// Keeps a GPU's primary context alive. That is the one which the CUDA runtime uses, so its
/// addresses are good in the caller's own kernels.
class PrimaryContext {
 public:
  /// Throws `ErrorKind::device` if there is no such GPU.
  explicit PrimaryContext(int index);
  PrimaryContext(const PrimaryContext&) = delete;
  PrimaryContext& operator=(const PrimaryContext&) = delete;
  ~PrimaryContext();

  [[nodiscard]] Context handle() const noexcept { return context_; }

  [[nodiscard]] int index() const noexcept { return index_; }

  /// Gives a resource back, from any thread. Failure is ignored: nothing could be done about it,
  /// and the driver frees whatever is left when the context ends.
  template <class Resource>
  void release(const Call<Resource>& call, Resource resource) const noexcept {
    if (driver_.context_push.attempt(context_) != success) return;
    call.attempt(resource);
    Context popped = nullptr;
    driver_.context_pop.attempt(&popped);
  }

 private:
  const Driver& driver_;
  int index_;
  DeviceHandle device_ = 0;
  Context context_ = nullptr;
};

/// Makes a context this thread's current one for a scope, then restores the caller's.
class ContextScope {
 public:
  explicit ContextScope(const PrimaryContext& context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  const Driver& driver_;
};

}  // namespace memplan::cuda
