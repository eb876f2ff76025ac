#pragma once

#include "memplan/pool.hpp"

namespace memplan::detail {

/// Throws `ErrorKind::bad_input` for an option that is out of range.
void check_pool_options(const PoolOptions& options);

/// The defaults, changed by each `MEMPLAN_POOL_*` variable that is set and not empty. Checked.
[[nodiscard]] PoolOptions pool_options_from_environment();

/// The size of the block that serves a request for 1 to `max_bytes` bytes.
[[nodiscard]] Bytes rounded_size(Bytes bytes, const PoolOptions& options) noexcept;

}  // namespace memplan::detail
