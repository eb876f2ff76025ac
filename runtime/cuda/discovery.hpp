#pragma once

#include "memplan/gpus.hpp"

namespace memplan::cuda {

/// Asks the driver afresh. Throws `ErrorKind::device` if it fails.
[[nodiscard]] Gpu describe_gpu(int index);

/// Asks the driver afresh. A failure becomes the reason why there is no GPU.
[[nodiscard]] VisibleGpus discover_gpus();

}  // namespace memplan::cuda
