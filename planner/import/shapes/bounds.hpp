#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/shapes/rules.hpp"
#include "import/shapes/unknowns.hpp"

namespace memplan::shapes {

[[nodiscard]] bool reads_bound(const Call& call);

/// The rank of the first output of a standard operator whose size only a run can tell.
[[nodiscard]] std::optional<std::size_t> rank_of_dynamic_result(const Call& call);

/// Works out the most that each tensor of one model can be, where sizes depend on data.
///
/// A rule that is given a bound says nothing of smaller sizes, where a slice from the end, say, can
/// be longer. So each operator's rule is explored over the ranges of the unknowns that it reads,
/// leaving out the cases that no valid run has. An extent keeps its formula if one holds in every
/// case, and otherwise becomes a new unknown. That keeps cases from multiplying along the model.
class BoundProver {
 public:
  /// `dims` has every dimension that is bound, as the model is being read.
  BoundProver(SymDims dims, const DimDomain& domain)
      : dims_(std::move(dims)), domain_(domain), names_(dims_) {}
  BoundProver(const BoundProver&) = delete;
  BoundProver& operator=(const BoundProver&) = delete;

  struct Result {
    std::vector<Value> outputs;
    /// As `is_view`, and in every run.
    bool is_view = false;
  };

  /// Whether any input has formulas, or is a bound.
  [[nodiscard]] static bool is_needed_for(const Call& call);

  /// Applies a rule. An output is exact if it can do without the unknowns, and otherwise a bound or
  /// dynamic. With a `selection`, an operator that selects by data gets its worst case, and calls
  /// with the same `selection` are taken to select equally many. Throws as `apply_rule` does.
  [[nodiscard]] Result apply(const Rule& rule, Call& call, const std::string& selection = {});

  /// Gives formulas to a bound that has none. `proved` is what was known before it was given.
  void name_extents(Value& value, const Value& proved = {});

  /// A bound for a value that may be either of two, if they have one type and one rank.
  [[nodiscard]] std::optional<Value> bound_either(const Value& a, const Value& b);

 private:
  [[nodiscard]] Result explore(const Rule& rule, const Call& call, const std::string& selection);
  [[nodiscard]] Result explore_in_pairs(const Rule& rule, const Call& call);
  [[nodiscard]] DimRanges ranges_for(const Call& call) const;
  [[nodiscard]] bool meets_conditions(SymDims point) const;

  SymDims dims_;
  const DimDomain& domain_;
  UnknownNames names_;
};

}  // namespace memplan::shapes
