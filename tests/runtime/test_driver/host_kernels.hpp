#pragma once

// The shipped kernels, compiled for the host.

#include <cstdint>

#include "exercise/pattern.hpp"

namespace test_driver {

struct Grid {
  unsigned blocks = 0;
  unsigned threads = 0;
};

/// The value that the source gives its global variable.
[[nodiscard]] memplan::pattern::Damage initial_damage();

void run_fill(Grid grid, memplan::pattern::Word* arena, memplan::pattern::Patch patch);

/// `damage` is the calling module's copy of the global variable.
void run_check(Grid grid, const memplan::pattern::Word* arena, memplan::pattern::Patch patch,
               std::uint64_t number, memplan::pattern::Damage& damage);

}  // namespace test_driver
