#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memplan/basics.hpp"

namespace memplan {

/// A block of bytes that is live during [lower, upper).
struct Buffer {
  /// Unique in its problem. An empty name becomes the buffer's index.
  std::string name;
  Time lower = 0;
  Time upper = 0;
  Bytes bytes = 0;
  /// The offset is a multiple of this and of the plan's alignment.
  Bytes alignment = 1;
  /// Pins the buffer to this offset in the arena.
  std::optional<Bytes> offset;
  /// Its line in the problem's source, for messages, or 0 if unknown.
  std::uint32_t line = 0;
};

/// During [lower, upper), a buffer needs only its bytes [begin, end). That range may be empty.
struct Gap {
  /// An index into the problem's buffers, or into a planned graph's tensors.
  std::uint32_t buffer = 0;
  Time lower = 0;
  Time upper = 0;
  Bytes begin = 0;
  Bytes end = 0;

  friend bool operator==(const Gap&, const Gap&) = default;
};

/// Fixes a buffer `distance` bytes above its base, wherever that lies. Both are indices into the
/// problem's buffers.
struct Anchor {
  std::uint32_t buffer = 0;
  std::uint32_t base = 0;
  Bytes distance = 0;
};

/// Two buffers that may not overlap, whatever their lifetimes. Both are indices into the problem's
/// buffers, or into a planned graph's tensors.
struct Conflict {
  std::uint32_t buffer = 0;
  std::uint32_t other = 0;

  friend auto operator<=>(const Conflict&, const Conflict&) = default;
};

namespace detail {
struct ProblemData;
}

/// Validated, immutable lifetimes to pack. Copies are cheap and any thread may read one.
/// What it returns lasts as long as some copy of it does. A move copies, so none is ever empty.
class Problem {
 public:
  Problem(const Problem&) = default;
  Problem& operator=(const Problem&) = default;

  /// Throws `Error` for a repeated name, a backward lifetime, a misaligned pin or an overflow.
  MEMPLAN_API explicit Problem(std::vector<Buffer> buffers, std::string name = {},
                               std::string source = {});

  [[nodiscard]] MEMPLAN_API const std::string& name() const noexcept;
  /// The file that it came from, or empty.
  [[nodiscard]] MEMPLAN_API const std::string& source() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const Buffer> buffers() const noexcept;
  /// Sorted by buffer, and then by time.
  [[nodiscard]] MEMPLAN_API std::span<const Gap> gaps() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const Anchor> anchors() const noexcept;
  /// Sorted.
  [[nodiscard]] MEMPLAN_API std::span<const Conflict> conflicts() const noexcept;

  /// The same problem with these gaps in place of its own. Throws `Error` for a gap that lies
  /// outside its buffer's lifetime or bytes, or that overlaps another.
  [[nodiscard]] MEMPLAN_API Problem with_gaps(std::vector<Gap> gaps) const;
  /// The same with these anchors. Throws `Error` if a buffer has two bases, or they form a loop.
  /// `pack` throws if anchored buffers would overlap while both are live.
  [[nodiscard]] MEMPLAN_API Problem with_anchors(std::vector<Anchor> anchors) const;
  /// The same with these conflicts. Each pair need be listed only once. Lifetimes still apply, so
  /// leave `lower` and `upper` at 0 to use conflicts alone.
  [[nodiscard]] MEMPLAN_API Problem with_conflicts(std::vector<Conflict> conflicts) const;

  // These two matter only in a plan for several memories. Each takes one entry for each buffer.

  /// The bytes that are read from and written to each buffer. The default is its size.
  [[nodiscard]] MEMPLAN_API Problem with_traffic(std::vector<Bytes> traffic) const;
  /// The names of the memories that each buffer may lie in. An empty list allows all.
  [[nodiscard]] MEMPLAN_API Problem
  with_memories(std::vector<std::vector<std::string>> memories) const;

 private:
  friend struct detail::ProblemData;
  std::shared_ptr<const detail::ProblemData> data_;
};

}  // namespace memplan
