#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "memplan/diagnostic.hpp"

namespace memplan {

using Bytes = std::uint64_t;

/// A point in a lifetime. Every range of times or bytes is half-open.
using Time = std::int64_t;

/// The value of each symbolic dimension.
using Dims = std::map<std::string, std::uint64_t, std::less<>>;

struct TensorShape {
  std::vector<std::uint64_t> extents;
  /// A name such as "f16". Empty keeps the tensor's own type.
  std::string dtype;
  /// The extents that are a dimension or an expression, such as "seq", keyed by axis. For these
  /// axes, the numbers in `extents` are not used.
  std::map<std::size_t, std::string> named_extents = {};
};

using TensorShapes = std::map<std::string, TensorShape, std::less<>>;

/// Which tensors may share bytes while both are live. A tensor with a `view_of` always does.
enum class Aliasing : std::uint8_t {
  all,    ///< Views, in-place operators, and a graph's own slices and overlaps.
  views,  ///< Views only.
  none,
};

/// What may happen to a graph's inputs.
enum class InputPolicy : std::uint8_t {
  keep,   ///< They survive the run.
  reuse,  ///< They may be overwritten after their last read.
};

/// What becomes of a model's tensors whose size depends on data.
enum class DynamicPolicy : std::uint8_t {
  list,    ///< They are left out of the arena, and the plan lists them.
  bound,   ///< Each is planned at its worst case, if one is proved. The rest are listed.
  refuse,  ///< Loading fails if there is one.
};

/// How much output a kernel finishes at a time, when that output may overlap its input.
enum class OverlapUnit : std::uint8_t {
  row,
  pixel,  ///< All the channels of one point of a row.
};

/// How the operators' order is chosen.
enum class OrderPolicy : std::uint8_t {
  given,     ///< As they are listed.
  min_peak,  ///< For the least memory. The arena is never larger than with `given`.
};

/// Where the costs of a graph's operators come from.
enum class CostBasis : std::uint8_t {
  given,       ///< The graph gives them, without saying how they were found.
  measured,    ///< They are times that were measured.
  bytes,       ///< They are estimated from the bytes that each operator reads and writes.
  operations,  ///< They are estimated from those bytes and from its arithmetic.
};

}  // namespace memplan
