#pragma once

#include <vector>

#include "operators.hpp"

namespace example {

/// Captures the launches in a CUDA graph on GPU 0, replays it, and copies `result` to the host.
std::vector<float> run_on_gpu(const std::vector<Launch>& launches, const float* result);

}  // namespace example
