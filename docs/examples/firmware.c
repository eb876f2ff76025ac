/* Links nothing. First run: memplan plan graphs/block.yaml -o block.h */

#include <stddef.h>

#include "block.h"

#if BLOCK_IS_REORDERED || BLOCK_DYNAMIC_COUNT != 0
#error "This executor runs the operators as listed, and has no heap."
#endif

static unsigned char arena[BLOCK_ARENA_BYTES] __attribute__((aligned(BLOCK_ARENA_ALIGNMENT)));

int main(void) {
  unsigned char* input = arena + BLOCK_OFFSET_x;
  for (size_t i = 0; i < BLOCK_BYTES_x; ++i) input[i] = 0;
  return 0;
}
