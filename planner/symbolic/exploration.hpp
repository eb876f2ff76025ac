#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "memplan/ranges.hpp"
#include "symbolic/region.hpp"
#include "symbolic/sym_int.hpp"

namespace memplan::symbolic {

class Exploration;

/// How a `SymInt` varies: it is the formula or, if there is a function, that function of it.
struct Dependence {
  Exploration* exploration = nullptr;
  const Formula* formula = nullptr;
  std::function<std::int64_t(std::int64_t)> function;
};

/// Runs a computation on `SymInt`s for every point of some ranges, in few runs. This is concolic
/// execution: a run takes its answers from one point, and each comparison that has another answer
/// elsewhere splits that part of the region off for a later run. At the end of a run, its formulas
/// and decisions hold for all that is left of its region.
class Exploration {
 public:
  explicit Exploration(const DimRanges& ranges);
  Exploration(const Exploration&) = delete;
  Exploration& operator=(const Exploration&) = delete;

  /// Calls `run` with the dimensions, once for each region. Together the regions hold each point
  /// once. Throws `Unprovable` if there are too many.
  void for_each_region(const std::function<void(const SymDims&)>& run);

  /// That of the run in progress.
  [[nodiscard]] const Region& region() const { return region_; }
  [[nodiscard]] Algebra& algebra() { return algebra_; }
  [[nodiscard]] const Formula& dimension(const std::string& name) const {
    return *dimensions_.at(name);
  }

  /// The least and the greatest value that the formula has there.
  [[nodiscard]] Interval span_in(const Region& region, const Formula& formula);

  /// It holds in the region, which may have to be narrowed for that.
  [[nodiscard]] const Formula& formula_of(SymInt value);
  [[nodiscard]] SymInt value_of(const Formula& formula);
  [[nodiscard]] SymInt value_of(const Formula& formula, std::int64_t hint);

  /// A graph holds its sizes as text. These two lead there and back, without parsing.
  [[nodiscard]] const std::string& text_of(const Formula& formula);
  [[nodiscard]] const Formula& formula_written(const std::string& text) const;

  // What `SymInt` is built on.
  const Dependence& add_function(const Formula& argument,
                                 std::function<std::int64_t(std::int64_t)> function);
  /// Narrows the region to where `a < b` is as it is at the point.
  void keep_order(const Formula& a, const Formula& b);
  /// The same for `a == b`.
  void keep_equality(const Formula& a, const Formula& b);
  [[nodiscard]] bool is_demanded(const Formula& cause) const { return demanded_.contains(&cause); }
  [[noreturn]] void demand(const Formula& cause);

 private:
  struct Restart {};

  [[nodiscard]] std::int64_t hint_of(const Formula& formula) const;
  const Formula& tabulate(const Dependence& dependence);

  Algebra algebra_;
  std::map<std::string, const Formula*> dimensions_;
  std::unordered_map<const Formula*, Dependence> plain_;
  std::unordered_set<const Formula*> demanded_;
  std::unordered_map<const Formula*, std::string> texts_;
  std::unordered_map<std::string, const Formula*> by_text_;
  std::vector<Region> pending_;

  // Of the run in progress. Its region only narrows, so what is settled stays so.
  Region region_;
  std::deque<Dependence> functions_;
  std::unordered_map<const Dependence*, const Formula*> tabulated_;
  std::unordered_set<const Formula*> of_known_sign_;
  std::unordered_set<const Formula*> never_zero_;
};

}  // namespace memplan::symbolic
