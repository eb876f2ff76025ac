#include "cuda/context.hpp"

#include <fmt/core.h>

#include <array>

#include "memplan/basics.hpp"
#include "model/messages.hpp"

namespace memplan::cuda {

PrimaryContext::PrimaryContext(int index) : driver_(driver()) {
  const int count = count_gpus();
  if (index < 0 || index >= count) {
    throw Error(fmt::format("there is no cuda:{}: the driver sees {}, numbered from cuda:0", index,
                            counted(count, "GPU")),
                ErrorKind::device);
  }
  driver_.device_get(&device_, index);
  driver_.primary_context_retain(&context_, device_);
}

PrimaryContext::~PrimaryContext() { driver_.primary_context_release.attempt(device_); }

std::string PrimaryContext::gpu_name() const {
  std::array<char, 256> name{};
  driver_.device_get_name(name.data(), static_cast<int>(name.size() - 1), device_);
  return name.data();
}

ContextScope::ContextScope(const PrimaryContext& context) : driver_(driver()) {
  driver_.context_push(context.handle());
}

ContextScope::~ContextScope() {
  Context popped = nullptr;
  driver_.context_pop.attempt(&popped);
}

}  // namespace memplan::cuda
