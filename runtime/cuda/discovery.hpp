#pragma once

#include "memplan/gpus.hpp"

namespace memplan::cuda {

/// Asks the driver afresh. Throws `ErrorKind::device` if it fails.
[[nodiscard]] Gpu describe_gpu(int index);

/// Describes each GPU afresh. A failure becomes the reason why that GPU, or every one, is missing.
[[nodiscard]] VisibleGpus discover_gpus();

}  // namespace memplan::cuda
