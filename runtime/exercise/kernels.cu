// The kernels behind `exercise` on a GPU. They have C names so that the driver can find them.

#include "exercise/pattern.hpp"

namespace pattern = memplan::pattern;

namespace {

/// One thread's words: `first`, and every `block_threads`-th after it that is below `end`.
/// Neighbouring threads take neighbouring words, so that their accesses coalesce.
struct Share {
  std::uint64_t first;
  std::uint64_t end;
};

__device__ Share own_share(pattern::Patch patch) {
  const std::uint64_t tile =
      pattern::first_word(patch) + std::uint64_t{blockIdx.x} * pattern::tile_words;
  const std::uint64_t tile_end = tile + pattern::tile_words;
  const std::uint64_t patch_end = pattern::last_word(patch) + 1;
  return {tile + threadIdx.x, tile_end < patch_end ? tile_end : patch_end};
}

}  // namespace

extern "C" {

/// Part of the module, so that a run needs no allocation and one copy back to the host.
__device__ pattern::Damage memplan_damage = {pattern::none, pattern::none};

__global__ void memplan_fill(pattern::Word* arena, pattern::Patch patch) {
  const Share share = own_share(patch);
  for (std::uint64_t word = share.first; word < share.end; word += pattern::block_threads) {
    pattern::fill_word(arena, patch, word);
  }
}

__global__ void memplan_check(const pattern::Word* arena, pattern::Patch patch,
                              std::uint64_t number) {
  const Share share = own_share(patch);
  for (std::uint64_t word = share.first; word < share.end; word += pattern::block_threads) {
    const std::uint64_t offset = pattern::check_word(arena, patch, word);
    if (offset == pattern::none) continue;
    // Checks on several streams may fail at once. The first claims the record, so that both fields
    // are about the same check.
    const std::uint64_t owner = atomicCAS(&memplan_damage.check, pattern::none, number);
    if (owner == pattern::none || owner == number) atomicMin(&memplan_damage.offset, offset);
    return;
  }
}

}  // extern "C"
