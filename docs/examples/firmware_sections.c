/* Two arenas in two linker sections. It links nothing. First run:
 *   memplan plan graphs/block.yaml --memory sram=8MiB --memory dram -o banked.h
 * A board's linker script then says where ".sram" and ".dram" lie. */

#include <stddef.h>
#include <stdint.h>

#include "banked.h"

static unsigned char sram[BANKED_ARENA_BYTES_sram]
    __attribute__((section(".sram"), aligned(BANKED_ARENA_ALIGNMENT_sram)));
static unsigned char dram[BANKED_ARENA_BYTES_dram]
    __attribute__((section(".dram"), aligned(BANKED_ARENA_ALIGNMENT_dram)));

static unsigned char* const arenas[BANKED_MEMORY_COUNT] = {
    [BANKED_MEMORY_INDEX_sram] = sram,
    [BANKED_MEMORY_INDEX_dram] = dram,
};

static const struct {
  uint32_t memory, offset, bytes;
} tensors[BANKED_TENSOR_COUNT] = BANKED_TENSORS;

static unsigned char* tensor(size_t index) {
  return arenas[tensors[index].memory] + tensors[index].offset;
}

int main(void) {
  for (size_t index = 0; index < BANKED_TENSOR_COUNT; ++index) {
    for (size_t i = 0; i < tensors[index].bytes; ++i) tensor(index)[i] = 0;
  }
  unsigned char* input = tensor(BANKED_INDEX_x);
  return input[0];
}
