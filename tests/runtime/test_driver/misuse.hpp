#pragma once

#include <cstdio>
#include <cstdlib>

namespace test_driver {

/// Aborts if the caller broke `rule`. An error code would be lost on a caller in a destructor.
inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "test driver: %s\n", rule);
  std::abort();
}

}  // namespace test_driver
