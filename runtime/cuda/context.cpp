#include "cuda/context.hpp"

#include <cstdlib>

#include "cuda/visibility.hpp"
#include "memplan/basics.hpp"

namespace memplan::cuda {

PrimaryContext::PrimaryContext(int index) : driver_(driver()), index_(index) {
  const int count = count_gpus();
  if (index < 0 || index >= count) {
    throw Error(explain_missing_gpu(index, count, std::getenv("CUDA_VISIBLE_DEVICES")),
                ErrorKind::device);
  }
  driver_.device_get(&device_, index);
  driver_.primary_context_retain(&context_, device_);
}

PrimaryContext::~PrimaryContext() { driver_.primary_context_release.attempt(device_); }

ContextScope::ContextScope(const PrimaryContext& context) : driver_(driver()) {
  driver_.context_push(context.handle());
}

ContextScope::~ContextScope() {
  Context popped = nullptr;
  driver_.context_pop.attempt(&popped);
}

}  // namespace memplan::cuda
