#pragma once

#include <optional>
#include <string>
#include <vector>

#include "symbolic/algebra.hpp"

namespace memplan::symbolic {

/// The points of a box that meet some constraints. It is never empty.
///
/// Its answers are exact. They come from branch and bound: a box is halved until the range of each
/// formula in it settles the question. That throws `Unprovable` after four million boxes.
class Region {
 public:
  /// All of the box, at its top corner.
  explicit Region(Box box);

  /// One of its points.
  [[nodiscard]] const Box& point() const { return point_; }
  /// Those beyond the first box, in the order of their first mention. No formula has two.
  [[nodiscard]] const std::vector<Constraint>& constraints() const { return constraints_; }

  /// Its part that meets the constraints too, unless that is empty.
  [[nodiscard]] std::optional<Region> where(std::initializer_list<Constraint> added) const;
  /// Adds a constraint that its point meets.
  void narrow(const Constraint& added);

  [[nodiscard]] std::int64_t greatest(const Formula& formula) const;

 private:
  Box box_;
  std::vector<Constraint> constraints_;
  Box point_;
};

/// The constraint that holds where one with a single end does not.
[[nodiscard]] Constraint opposite(const Constraint& constraint);

/// Each end of a constraint that says something, as a constraint of its own.
[[nodiscard]] std::vector<Constraint> ends_of(const Constraint& constraint);

/// "seq <= 128", for one with a single end.
[[nodiscard]] std::string text_of(const Constraint& constraint);

}  // namespace memplan::symbolic
