#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "memplan/planner.hpp"
#include "model/problem_data.hpp"

// The memories and reserved ranges that options name, checked and ready for use.
namespace memplan {

/// It has a bit for each memory, and the lowest is for the fastest.
using MemorySet = std::uint64_t;

[[nodiscard]] constexpr MemorySet only_memory(std::size_t index) { return MemorySet{1} << index; }

[[nodiscard]] constexpr MemorySet all_memories(std::size_t count) {
  return (only_memory(count - 1) << 1U) - 1;
}

/// Bytes that are needed for a while, in one of some memories.
struct Claim {
  /// It starts at byte 0.
  Box box;
  Bytes traffic = 0;
  MemorySet allowed = 0;

  friend bool operator==(const Claim&, const Claim&) = default;
};

struct ByteRange {
  Bytes begin = 0;
  Bytes end = 0;
};

/// A memory as it is planned for.
struct Room {
  std::string name;
  /// A multiple of the alignment.
  Bytes capacity = 0;
  Bytes alignment = 1;
  /// Aligned, apart, and rising.
  std::vector<ByteRange> reserved;

  /// What is left for tensors.
  [[nodiscard]] Bytes free_bytes() const;
};

/// Throws `Error` for a bad name, capacity or alignment, or for a range that suits no memory.
void check_memories(std::span<const Memory> memories, std::span<const ReservedRange> reserved);

/// The same, and for other options that exclude them.
void check_memory_options(const PlanOptions& options);

/// Gives another tool's plan these memories, each as large as its tensors need.
void size_memories(std::span<const Memory> memories, detail::PlanData& plan);

/// Of options that have passed that check. With no memories there is one room, which has no name.
[[nodiscard]] std::vector<Room> rooms_of(std::span<const Memory> memories,
                                         std::span<const ReservedRange> reserved, Bytes alignment);

/// The memories that a tensor's list names, or all for an empty one. Throws `Error` for an unknown
/// name.
[[nodiscard]] MemorySet allowed_memories(std::span<const std::string> names,
                                         std::span<const Room> rooms, const Buffer& tensor,
                                         std::string_view source);

/// Throws `Error` if that leaves none for a buffer and what lies with it, or a choice for a pin.
void require_some_memory(MemorySet allowed, const Buffer& buffer, std::string_view source);

[[nodiscard]] std::string name_of_reserved(ByteRange range);

/// With a pinned buffer after its own for each range, which is live beside all the others.
[[nodiscard]] Problem with_reserved_buffers(const Problem& problem,
                                            std::span<const ByteRange> reserved);

/// What a buffer of the problem reads and writes, and where it may lie. Both throw `Error` if its
/// table has a bad cell for these.
[[nodiscard]] Bytes traffic_of(const Problem& problem, std::size_t buffer);
[[nodiscard]] std::span<const std::string> memories_of(const Problem& problem, std::size_t buffer);

}  // namespace memplan
