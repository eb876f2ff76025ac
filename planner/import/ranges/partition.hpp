#pragma once

#include <map>
#include <string>
#include <vector>

#include "symbolic/exploration.hpp"

namespace memplan {

/// The regions in which a model was read, and what holds of a size over all of them.
class Partition {
 public:
  /// A size in each region.
  using Piecewise = std::vector<const symbolic::Formula*>;

  struct Size {
    Bytes greatest = 0;
    /// Empty if it is the same everywhere.
    std::string expression;
  };

  explicit Partition(symbolic::Exploration& exploration) : exploration_(exploration) {}

  void add(const symbolic::Region& region, std::string point);

  [[nodiscard]] const std::vector<symbolic::Region>& regions() const { return regions_; }
  [[nodiscard]] const std::string& point_in(std::size_t region) const { return points_[region]; }

  /// For what a reader gave as a size.
  [[nodiscard]] const symbolic::Formula& formula_of(const std::string& expression);
  [[nodiscard]] const symbolic::Formula& formula_of(Bytes bytes);
  /// All regions are added first.
  [[nodiscard]] const Size& size_of(const Piecewise& pieces);

  /// One of the pieces that equals each of the others in that one's region, or else null.
  [[nodiscard]] const symbolic::Formula* common_formula(const Piecewise& pieces);
  /// "A if CONDITION else B", and so on.
  [[nodiscard]] std::string expression_for(const Piecewise& pieces);
  [[nodiscard]] symbolic::Interval span_of(const Piecewise& pieces);

  /// The ends of a region's constraints, but for those that every region here has.
  [[nodiscard]] std::vector<symbolic::Constraint> own_ends(const symbolic::Region& region) const;

 private:
  [[nodiscard]] std::int64_t greatest(const symbolic::Formula& formula, std::size_t region);
  [[nodiscard]] bool agree(const symbolic::Formula& a, const symbolic::Formula& b,
                           std::size_t region);

  symbolic::Exploration& exploration_;
  std::vector<symbolic::Region> regions_;
  std::vector<std::string> points_;
  std::vector<std::string> conditions_;
  std::map<Piecewise, Size> sizes_;
  std::map<std::pair<const symbolic::Formula*, std::size_t>, std::int64_t> maxima_;
};

/// "batch=8 seq=512".
[[nodiscard]] std::string point_text(const SymDims& dims);

}  // namespace memplan
