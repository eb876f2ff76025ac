#pragma once

// The pattern that stands in for a tensor's values. The host's loops and the kernels both use it,
// so this header is C++17 and includes nothing of memplan's.

#include <cstdint>

#ifdef __CUDACC__
#define MEMPLAN_ANY_DEVICE __host__ __device__ inline
#else
#define MEMPLAN_ANY_DEVICE inline
#endif

namespace memplan::pattern {

using Word = std::uint64_t;
inline constexpr std::uint64_t word_bytes = sizeof(Word);

/// Stands for "no such byte" and "no such check". It is above every real one.
inline constexpr std::uint64_t none = ~std::uint64_t{0};

/// Some bytes of the arena, at least one, and the key of the storage that they belong to.
struct Patch {
  std::uint64_t begin;
  std::uint64_t end;
  Word key;
};

/// The first check that failed, and the first byte of the arena that it found wrong.
/// The fields have the type that CUDA's atomic functions take.
struct Damage {
  unsigned long long check;
  unsigned long long offset;
};

/// Words are counted from the start of the arena, which is aligned for them. A patch may cover
/// only a part of its first word and of its last.
MEMPLAN_ANY_DEVICE std::uint64_t first_word(Patch patch) { return patch.begin / word_bytes; }
MEMPLAN_ANY_DEVICE std::uint64_t last_word(Patch patch) { return (patch.end - 1) / word_bytes; }

MEMPLAN_ANY_DEVICE Word word_at(Word key, std::uint64_t word) {
  return key ^ (word * 0x9E3779B97F4A7C15U);
}

/// Agrees with `word_at` on a little-endian machine.
MEMPLAN_ANY_DEVICE unsigned char byte_at(Word key, std::uint64_t offset) {
  return static_cast<unsigned char>(word_at(key, offset / word_bytes) >> (offset % word_bytes * 8));
}

MEMPLAN_ANY_DEVICE Patch part_in_word(Patch patch, std::uint64_t word) {
  const std::uint64_t begin = word * word_bytes;
  const std::uint64_t end = begin + word_bytes;
  return {patch.begin > begin ? patch.begin : begin, patch.end < end ? patch.end : end, patch.key};
}

/// Writes the patch's part of one word, and no byte of a neighbour's.
MEMPLAN_ANY_DEVICE void fill_word(Word* arena, Patch patch, std::uint64_t word) {
  const Patch part = part_in_word(patch, word);
  if (part.end - part.begin == word_bytes) {
    arena[word] = word_at(patch.key, word);
    return;
  }
  auto* const bytes = reinterpret_cast<unsigned char*>(arena);
  for (std::uint64_t at = part.begin; at < part.end; ++at) bytes[at] = byte_at(patch.key, at);
}

/// The offset of the first wrong byte in the patch's part of one word, or `none`.
MEMPLAN_ANY_DEVICE std::uint64_t check_word(const Word* arena, Patch patch, std::uint64_t word) {
  const Patch part = part_in_word(patch, word);
  if (part.end - part.begin == word_bytes && arena[word] == word_at(patch.key, word)) return none;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(arena);
  for (std::uint64_t at = part.begin; at < part.end; ++at) {
    if (bytes[at] != byte_at(patch.key, at)) return at;
  }
  return none;
}

/// On a GPU, each block of threads takes one tile of a patch's words.
inline constexpr unsigned block_threads = 256;
inline constexpr unsigned tile_words = 16 * block_threads;

}  // namespace memplan::pattern
