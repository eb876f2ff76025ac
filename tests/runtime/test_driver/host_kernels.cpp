#include "host_kernels.hpp"

#include <algorithm>
#include <utility>

// As much of CUDA C++ as the kernels use.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __device__
#define __global__
// NOLINTEND(bugprone-reserved-identifier)

namespace {

struct Index {
  unsigned x = 0;
};
Index blockIdx;
Index threadIdx;

unsigned long long atomicMin(unsigned long long* target, unsigned long long value) {
  return std::exchange(*target, std::min(*target, value));
}

// NOLINTNEXTLINE(bugprone-easily-swappable-parameters): the signature is CUDA's.
unsigned long long atomicCAS(unsigned long long* target, unsigned long long expected,
                             unsigned long long value) {
  return std::exchange(*target, *target == expected ? value : *target);
}

}  // namespace

#include "exercise/kernels.cu"

namespace test_driver {
namespace {

const pattern::Damage damage_at_load = memplan_damage;

/// A GPU promises no order, so take the one that a careless kernel least expects: backwards.
template <class Kernel>
void for_each_thread(Grid grid, Kernel kernel) {
  for (unsigned block = grid.blocks; block > 0; --block) {
    for (unsigned thread = grid.threads; thread > 0; --thread) {
      blockIdx.x = block - 1;
      threadIdx.x = thread - 1;
      kernel();
    }
  }
}

}  // namespace

pattern::Damage initial_damage() { return damage_at_load; }

void run_fill(Grid grid, pattern::Word* arena, pattern::Patch patch) {
  for_each_thread(grid, [&] { memplan_fill(arena, patch); });
}

void run_check(Grid grid, const pattern::Word* arena, pattern::Patch patch, std::uint64_t number,
               pattern::Damage& damage) {
  memplan_damage = damage;
  for_each_thread(grid, [&] { memplan_check(arena, patch, number); });
  damage = memplan_damage;
}

}  // namespace test_driver
