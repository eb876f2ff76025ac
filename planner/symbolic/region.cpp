#include "symbolic/region.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

namespace memplan::symbolic {
namespace {

constexpr Interval any_value{std::numeric_limits<std::int64_t>::min(),
                             std::numeric_limits<std::int64_t>::max()};

bool has_dim(DimSet dims, std::size_t dim) { return ((dims >> dim) & 1U) != 0; }

Box top_corner(Box box) {
  for (Interval& side : box) side.least = side.most;
  return box;
}

/// Looks for a point that meets the constraints and, if there is a goal, makes that greatest.
class BoxSearch {
 public:
  /// Only `dims` and those that constraints tie to them are searched. The rest stay at `known`.
  BoxSearch(Box box, std::span<const Constraint> constraints, const Box& known, DimSet dims)
      : box_(std::move(box)) {
    for (DimSet before = 0; std::exchange(before, dims) != dims;) {
      for (const Constraint& each : constraints) {
        if ((each.formula->dims & dims) != 0) dims |= each.formula->dims;
      }
    }
    for (std::size_t dim = 0; dim < box_.size(); ++dim) {
      if (!has_dim(dims, dim)) box_[dim] = known[dim];
    }
    // The newest is the most likely to fail.
    for (const Constraint& each : std::views::reverse(constraints)) {
      if ((each.formula->dims & dims) != 0) constraints_.push_back(each);
    }
  }

  std::optional<Box> any_point() && {
    visit();
    return std::move(found_);
  }

  /// `reached` is a value that the goal has, and `ceiling` one that it does not pass.
  std::int64_t greatest(const Formula& goal, std::int64_t reached, std::int64_t ceiling) && {
    goal_ = &goal;
    best_ = reached;
    ceiling_ = ceiling;
    visit();
    return best_;
  }

 private:
  [[nodiscard]] bool may_improve() const {
    if (goal_ == nullptr) return !found_;
    return std::min(range_in(*goal_, box_).most, ceiling_) > best_;
  }

  void visit() {
    if (!may_improve()) return;
    const Formula* unsettled = nullptr;
    for (const auto& [formula, allowed] : constraints_) {
      const Interval range = range_in(*formula, box_);
      if (range.within(allowed).is_empty()) return;
      if (unsettled == nullptr && !allowed.contains(range)) unsettled = formula;
    }
    if (unsettled != nullptr) {
      halve(*unsettled);
      return;
    }
    found_ = top_corner(box_);
    if (goal_ == nullptr) return;
    best_ = std::max(best_, range_in(*goal_, *found_).most);
    if (may_improve()) halve(*goal_);
  }

  void halve(const Formula& formula) {
    constexpr std::size_t most_halvings = 2'000'000;
    if (++halvings_ > most_halvings) {
      throw Unprovable{"the search for the extremes of " + text_of(formula) + " passes its limit"};
    }
    const auto width = [&](std::size_t dim) {
      return has_dim(formula.dims, dim) ? box_[dim].most - box_[dim].least : 0;
    };
    const std::size_t widest =
        std::ranges::max(std::views::iota(std::size_t{0}, box_.size()), {}, width);
    const Interval whole = box_[widest];
    const std::int64_t middle = whole.least + (width(widest) / 2);
    for (const Interval half : {Interval{middle + 1, whole.most}, Interval{whole.least, middle}}) {
      box_[widest] = half;
      visit();
    }
    box_[widest] = whole;
  }

  Box box_;
  std::vector<Constraint> constraints_;
  std::optional<Box> found_;
  const Formula* goal_ = nullptr;
  std::int64_t best_ = 0;
  std::int64_t ceiling_ = 0;
  std::size_t halvings_ = 0;
};

}  // namespace

Region::Region(Box box) : box_(std::move(box)), point_(top_corner(box_)) {}

void Region::narrow(const Constraint& added) {
  const Factor* factor = added.formula->only_factor();
  if (factor != nullptr && factor->dividend == nullptr) {
    box_[factor->id] = box_[factor->id].within(added.interval);
  }
  const auto known = std::ranges::find(constraints_, added.formula, &Constraint::formula);
  if (known == constraints_.end()) {
    constraints_.push_back(added);
  } else {
    known->interval = known->interval.within(added.interval);
  }
}

std::optional<Region> Region::where(std::initializer_list<Constraint> added) const {
  Region part = *this;
  DimSet dims = 0;
  for (const Constraint& each : added) {
    part.narrow(each);
    dims |= each.formula->dims;
  }
  const auto is_contradictory = [](const Constraint& each) { return each.interval.is_empty(); };
  if (std::ranges::any_of(part.constraints_, is_contradictory) ||
      std::ranges::any_of(part.box_, &Interval::is_empty)) {
    return std::nullopt;
  }
  std::optional<Box> point = BoxSearch(part.box_, part.constraints_, point_, dims).any_point();
  if (!point) return std::nullopt;
  part.point_ = *std::move(point);
  return part;
}

std::int64_t Region::greatest(const Formula& formula) const {
  const auto own = std::ranges::find(constraints_, &formula, &Constraint::formula);
  const std::int64_t ceiling = own == constraints_.end() ? any_value.most : own->interval.most;
  return BoxSearch(box_, constraints_, point_, formula.dims)
      .greatest(formula, range_in(formula, point_).most, ceiling);
}

Constraint opposite(const Constraint& constraint) {
  const auto [least, most] = constraint.interval;
  if (most == any_value.most) return {constraint.formula, {any_value.least, least - 1}};
  return {constraint.formula, {most + 1, any_value.most}};
}

std::vector<Constraint> ends_of(const Constraint& constraint) {
  const auto& [formula, interval] = constraint;
  std::vector<Constraint> ends;
  if (interval.least > formula->range.least) {
    ends.push_back({formula, {interval.least, any_value.most}});
  }
  if (interval.most < formula->range.most) {
    ends.push_back({formula, {any_value.least, interval.most}});
  }
  return ends;
}

std::string text_of(const Constraint& constraint) {
  const bool is_lower_end = constraint.interval.most == any_value.most;
  const std::int64_t end = is_lower_end ? constraint.interval.least : constraint.interval.most;
  const std::string_view relation = is_lower_end ? ">=" : "<=";
  if (end < 0) return fmt::format("{} + {} {} 0", text_of(*constraint.formula), -end, relation);
  return fmt::format("{} {} {}", text_of(*constraint.formula), relation, end);
}

}  // namespace memplan::symbolic
