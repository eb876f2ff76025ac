#include "import/shapes/bounds.hpp"

#include <algorithm>
#include <array>

#include "import/shapes/cases.hpp"
#include "import/shapes/views.hpp"
#include "symbolic/domain.hpp"

namespace memplan::shapes {
namespace {

bool has_type(const Call& call, std::initializer_list<std::string_view> types) {
  return std::ranges::find(types, call.type()) != types.end();
}

/// In the region where the model is being read.
DimRange range_of(SymInt extent) {
  symbolic::Interval span{extent.hint(), extent.hint()};
  if (!extent.is_constant()) {
    symbolic::Exploration& exploration = *extent.dependence()->exploration;
    const symbolic::Formula& formula = exploration.formula_of(extent);
    span = exploration.span_in(exploration.region(), formula);
  }
  return {static_cast<std::uint64_t>(span.least), static_cast<std::uint64_t>(span.most)};
}

/// Both ranges hold in a valid run.
void add_unknowns(const std::vector<Expression>& expressions, DimRanges& ranges) {
  for (const Expression& expression : expressions) {
    for (const auto& [name, range] : expression.unknowns) {
      DimRange& known = ranges.try_emplace(name, range).first->second;
      known = {std::max(known.least, range.least), std::min(known.most, range.most)};
    }
  }
}

Value without_unknowns(Value value) {
  if (value.is_bound) value.shape.reset();
  value.is_bound = false;
  value.formulas.reset();
  return value;
}

/// The value in another exploration. Throws `Error` at a point that no valid run has.
Value value_at(const Value& value, const SymDims& point) {
  Value local{.dtype = value.dtype, .depends_on_data = true, .fault = value.fault};
  if (!value.shape || (value.is_bound && !value.formulas)) return local;
  Shape& shape = local.shape.emplace();
  for (const Expression& extent : extents_of(value)) {
    shape.push_back(extent.at(point));
    require(shape.back() >= 0, "an extent is negative");
  }
  Cells cells;
  if (value.cells) {
    for (const SymInt cell : *value.cells) cells.push_back(Expression::of(cell).at(point));
  } else if (value.formulas) {
    for (const Expression& cell : value.formulas->cells) cells.push_back(cell.at(point));
  }
  if (!cells.empty()) local.cells = std::make_shared<const Cells>(std::move(cells));
  return local;
}

/// A call on changed copies of another's inputs.
class ChangedCall {
 public:
  ChangedCall(const Call& original, const std::function<Value(const Value&)>& change)
      : values_(original.input_count()),
        inputs_(original.input_count()),
        call_(original.with_inputs(change_inputs(original, change))) {}

  [[nodiscard]] Call& call() { return call_; }

 private:
  std::span<const Value* const> change_inputs(const Call& original,
                                              const std::function<Value(const Value&)>& change) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (original.has_input(i)) inputs_[i] = &(values_[i] = change(original.input(i)));
    }
    return inputs_;
  }

  std::vector<Value> values_;
  std::vector<const Value*> inputs_;
  Call call_;
};

}  // namespace

bool reads_bound(const Call& call) {
  return std::ranges::any_of(
      call.inputs(), [](const Value* input) { return input != nullptr && input->is_bound; });
}

std::optional<std::size_t> rank_of_dynamic_result(const Call& call) {
  if (has_type(call, {"NonZero", "NonMaxSuppression"})) return 2;
  const bool flattens =
      has_type(call, {"Compress", "Unique"}) && call.find_attribute("axis") == nullptr;
  if (flattens || call.type() == "Range") return 1;
  const bool keeps_rank =
      has_type(call, {"Compress", "Pad", "Resize", "Slice", "Tile", "TopK", "Unique"});
  return keeps_rank && call.has_input(0) ? call.input(0).known_rank() : std::nullopt;
}

bool BoundProver::is_needed_for(const Call& call) {
  return std::ranges::any_of(call.inputs(), [](const Value* input) {
    return input != nullptr && (input->is_bound || input->formulas);
  });
}

BoundProver::Result BoundProver::apply(const Rule& rule, Call& call, const std::string& selection) {
  ChangedCall plain(call, without_unknowns);
  apply_rule(rule, plain.call());
  if (plain.call().is_random()) call.set_random();
  Result result{.is_view = is_view(plain.call())};
  result.outputs = plain.call().take_outputs();
  const auto has_shape = [](const Value& value) { return value.shape.has_value(); };
  if (!is_needed_for(call) && std::ranges::all_of(result.outputs, has_shape)) return result;

  const bool is_fold = has_type(call, {"Concat", "Max", "Mean", "Min", "Sum"}) &&
                       call.input_count() > 2 && call.output_count() == 1;
  Result proved = is_fold ? explore_in_pairs(rule, call) : explore(rule, call, selection);
  for (std::size_t i = 0; i < proved.outputs.size(); ++i) {
    Value& output = result.outputs[i];
    // A bound never takes the place of what is exact.
    const bool would_lose = output.cells || (output.shape && proved.outputs[i].is_bound);
    if (!proved.outputs[i].shape || would_lose) continue;
    output = std::move(proved.outputs[i]);
    if (i == 0) result.is_view = result.is_view || proved.is_view;
  }
  return result;
}

/// It has no outputs if the proof passes a limit.
BoundProver::Result BoundProver::explore(const Rule& rule, const Call& call,
                                         const std::string& selection) {
  DimRanges ranges = ranges_for(call);
  const std::string share = selection.empty() ? "" : names_.name_for("share of " + selection);
  if (!share.empty()) ranges[share] = {0, 1};
  const auto is_empty = [](const auto& each) { return each.second.most < each.second.least; };
  if (ranges.size() > symbolic::most_ranges || std::ranges::any_of(ranges, is_empty)) return {};

  symbolic::Exploration exploration(ranges);
  Cases cases(exploration, ranges, dims_, names_);
  if (!share.empty()) cases.set_share(share);
  Result result{.is_view = true};
  const auto add_case = [&](const SymDims& point) {
    try {
      if (!meets_conditions(point)) return;
      ChangedCall local(call, [&](const Value& input) { return value_at(input, point); });
      if (!share.empty()) local.call().set_selected_share(point.at(share));
      apply_rule(rule, local.call());
      const bool is_view_here = is_view(local.call());
      cases.add(local.call().take_outputs());
      result.is_view = result.is_view && is_view_here;
    } catch (const Overflow& error) {
      throw symbolic::Unprovable{error.what()};
    } catch (const UnknownElements& error) {
      throw symbolic::Unprovable{error.what()};
    } catch (const Error&) {
      return;  // No valid run has this case.
    }
  };
  try {
    exploration.for_each_region(add_case);
    for (std::size_t i = 0; i < call.output_count(); ++i) result.outputs.push_back(cases.joined(i));
  } catch (const symbolic::Unprovable&) {
    return {};
  } catch (const CannotEvaluate&) {
    return {};
  }
  return result;
}

/// A detector joins the results of all its classes at once, and the cases would be too many.
BoundProver::Result BoundProver::explore_in_pairs(const Rule& rule, const Call& call) {
  Value so_far = call.input(0);
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    const std::array<const Value*, 2> pair{&so_far, &call.input(i)};
    Result step = explore(rule, call.with_inputs(pair), {});
    if (step.outputs.empty()) return {};
    so_far = std::move(step.outputs.front());
  }
  return {{std::move(so_far)}};
}

DimRanges BoundProver::ranges_for(const Call& call) const {
  DimRanges ranges;
  for (const auto& [name, whole] : domain_.ranges) ranges[name] = range_of(dims_.at(name));
  for (const Value* input : call.inputs()) {
    if (input == nullptr || !input->formulas) continue;
    add_unknowns(input->formulas->extents, ranges);
    add_unknowns(input->formulas->cells, ranges);
  }
  return ranges;
}

bool BoundProver::meets_conditions(SymDims point) const {
  if (domain_.where.empty()) return true;
  for (const auto& [name, value] : dims_) {
    if (!domain_.binds(name)) point.emplace(name, value);
  }
  return symbolic::with_derived(std::move(point), domain_).has_value();
}

void BoundProver::name_extents(Value& value, const Value& proved) {
  if (!value.is_bound || value.formulas || !value.shape || value.bounds_only_size()) return;
  const Shape& most = *value.shape;
  DataFormulas formulas;
  for (std::size_t axis = 0; axis < most.size(); ++axis) {
    const bool is_proved = proved.formulas && proved.shape && proved.shape->size() == most.size() &&
                           are_always_equal((*proved.shape)[axis], most[axis]);
    formulas.extents.push_back(is_proved ? proved.formulas->extents[axis]
                                         : names_.fresh_unknown({0, range_of(most[axis]).most}));
  }
  value.formulas = std::make_shared<const DataFormulas>(std::move(formulas));
}

std::optional<Value> BoundProver::bound_either(const Value& a, const Value& b) {
  if (a.dtype != b.dtype || !a.shape || !b.shape || a.shape->size() != b.shape->size() ||
      a.bounds_only_size() || b.bounds_only_size()) {
    return std::nullopt;
  }
  const std::vector<Expression> others = extents_of(b);
  DataFormulas formulas{extents_of(a)};
  Shape shape = *a.shape;
  bool is_bound = false;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Expression& extent = formulas.extents[axis];
    const bool is_exact = extent.unknowns.empty() && others[axis].unknowns.empty();
    if (is_exact && are_identical(extent, others[axis])) continue;
    const std::uint64_t most =
        std::max(range_of(shape[axis]).most, range_of((*b.shape)[axis]).most);
    extent = names_.fresh_unknown({0, most});
    shape[axis] = most;
    is_bound = true;
  }
  if (!is_bound) return std::nullopt;
  return Value{.dtype = a.dtype,
               .shape = std::move(shape),
               .depends_on_data = true,
               .is_bound = true,
               .formulas = std::make_shared<const DataFormulas>(std::move(formulas))};
}

}  // namespace memplan::shapes
