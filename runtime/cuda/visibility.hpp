#pragma once

#include <string>

namespace memplan::cuda {

/// Why the driver sees no GPU, given `CUDA_VISIBLE_DEVICES`, or null if that is unset. The value
/// is read only to explain the driver's verdict, never to count.
[[nodiscard]] std::string explain_no_gpu(const char* visible);

/// Why `index` is not among the `count` GPUs that the driver sees.
[[nodiscard]] std::string explain_missing_gpu(int index, int count, const char* visible);

}  // namespace memplan::cuda
