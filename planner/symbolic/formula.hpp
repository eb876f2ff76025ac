#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace memplan::symbolic {

/// Both ends belong to it.
struct Interval {
  std::int64_t least = 0;
  std::int64_t most = 0;

  [[nodiscard]] bool is_empty() const { return most < least; }
  [[nodiscard]] bool contains(Interval other) const {
    return least <= other.least && other.most <= most;
  }
  [[nodiscard]] Interval within(Interval other) const;
};

/// An interval for each dimension that has a range. A point is a box with one value in each.
using Box = std::vector<Interval>;

/// A bit for each of those dimensions.
using DimSet = std::uint64_t;
inline constexpr std::size_t most_ranges = 64;

struct Formula;

/// A dimension, or a quotient that is rounded down. The dimensions have the first ids.
struct Factor {
  std::uint32_t id = 0;
  std::string name;
  const Formula* dividend = nullptr;
  /// Positive wherever the quotient is used.
  const Formula* divisor = nullptr;
};

struct Term {
  std::int64_t coefficient = 0;
  /// Sorted by id. A square has its factor twice.
  std::vector<const Factor*> factors;
};

/// A polynomial in factors. An `Algebra` keeps one of each, so equal formulas have equal addresses.
struct Formula {
  /// Those of the highest degree come first, so the constant is last. Zero has none.
  std::vector<Term> terms;
  /// Holds all of its values. They fit 64 bits, and so do those of each term.
  Interval range;
  DimSet dims = 0;
  /// How many factors it has when it is written out.
  std::size_t length = 0;

  [[nodiscard]] bool is_constant() const { return dims == 0; }
  [[nodiscard]] std::int64_t constant_term() const;
  /// Null unless the formula is one factor and nothing else.
  [[nodiscard]] const Factor* only_factor() const;
};

/// Holds every value that the formula has in the box. It is exact for a point.
[[nodiscard]] Interval range_in(const Formula& formula, std::span<const Interval> box);

/// As `evaluate` reads it, and as Python does if the names suit that.
[[nodiscard]] std::string text_of(const Formula& formula);

[[nodiscard]] constexpr std::int64_t floor_quotient(std::int64_t a, std::int64_t positive) {
  return (a / positive) - (a % positive < 0 ? 1 : 0);
}

/// A limit stopped a proof. It is no `Error`, which a reader would take for a fault of the model.
struct Unprovable {
  std::string why;
};

}  // namespace memplan::symbolic
