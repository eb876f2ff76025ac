#include "import/shapes/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"

namespace memplan::shapes {
namespace {

using symbolic::DimSet;
using symbolic::Formula;

/// Each unknown that an operator reads can multiply its cases, so a longer sum becomes one unknown.
constexpr int most_unknowns_in_a_formula = 3;

DimSet bit_for(const DimRanges& ranges, const std::string& name) {
  return DimSet{1} << std::distance(ranges.begin(), ranges.find(name));
}

bool has_unknowns(const Expression& expression) { return !expression.unknowns.empty(); }

}  // namespace

Cases::Cases(symbolic::Exploration& exploration, const DimRanges& ranges, const SymDims& dims,
             UnknownNames& names)
    : exploration_(exploration),
      ranges_(ranges),
      dims_(dims),
      names_(names),
      partition_(exploration) {
  for (const auto& [name, range] : ranges) {
    if (!dims.contains(name)) unknowns_ |= bit_for(ranges, name);
  }
}

void Cases::set_share(const std::string& name) { share_ = bit_for(ranges_, name); }

void Cases::add(const std::vector<Value>& outputs) {
  std::vector<Output> found;
  found.reserve(outputs.size());
  for (const Value& output : outputs) found.push_back(formulas_of(output));
  cases_.push_back(std::move(found));
  partition_.add(exploration_.region(), {});
}

Cases::Output Cases::formulas_of(const Value& value) {
  Output output{value.dtype};
  if (!value.shape) return output;
  Formulas& extents = output.extents.emplace();
  for (const SymInt extent : *value.shape) extents.push_back(&exploration_.formula_of(extent));
  if (!value.cells) return output;

  Formulas& cells = output.cells.emplace();
  for (const SymInt cell : *value.cells) {
    // The bits of a real follow no short formula.
    const bool keeps_function = is_real(value.dtype) && !cell.is_constant();
    cells.push_back(keeps_function ? cell.dependence()->formula : &exploration_.formula_of(cell));
    output.functions.push_back(keeps_function ? cell.dependence()->function : nullptr);
  }
  return output;
}

std::optional<std::vector<Cases::Formulas>> Cases::pieces_of(std::size_t output,
                                                             Member items) const {
  std::optional<std::vector<Formulas>> pieces;
  for (const std::vector<Output>& each : cases_) {
    const std::optional<Formulas>& own = each[output].*items;
    if (!own || (pieces && pieces->size() != own->size())) return std::nullopt;
    if (!pieces) pieces.emplace(own->size());
    for (std::size_t i = 0; i < own->size(); ++i) (*pieces)[i].push_back((*own)[i]);
  }
  return pieces;
}

Expression Cases::expression_for(const Formulas& pieces) {
  const Formula* common = partition_.common_formula(pieces);
  if (common == nullptr || (common->dims & share_) != 0 ||
      std::popcount(common->dims & unknowns_) > most_unknowns_in_a_formula) {
    return as_new_unknown(pieces);
  }
  if (common->is_constant()) return {.constant = common->constant_term()};

  Expression expression{symbolic::text_of(*common)};
  for (const auto& [name, range] : ranges_) {
    if ((common->dims & unknowns_ & bit_for(ranges_, name)) == 0) continue;
    // Whatever reads this output may rely on the run's having been valid so far.
    const auto [least, most] =
        partition_.span_of(Formulas(pieces.size(), &exploration_.dimension(name)));
    expression.unknowns[name] = {static_cast<std::uint64_t>(least),
                                 static_cast<std::uint64_t>(most)};
  }
  return expression;
}

Expression Cases::as_new_unknown(const Formulas& pieces) {
  const auto [least, most] = partition_.span_of(pieces);
  // A range cannot be negative, so the unknown counts from the least value.
  const std::uint64_t shift = least < 0 ? -static_cast<std::uint64_t>(least) : 0;
  const DimRange range{static_cast<std::uint64_t>(least) + shift,
                       static_cast<std::uint64_t>(most) + shift};
  if (range.most > max_bytes) throw symbolic::Unprovable{"a number may pass 64 bits"};
  Expression unknown = names_.unknown(
      fmt::format("{} from {} to {}", partition_.expression_for(pieces), least, most), range);
  if (shift > 0) unknown.text += fmt::format(" - {}", shift);
  return unknown;
}

std::vector<Expression> Cases::joined_cells(std::size_t output) {
  const Output& first = cases_.front()[output];
  const std::optional<std::vector<Formulas>> pieces = pieces_of(output, &Output::cells);
  // Functions cannot be compared.
  if (!pieces || (is_real(first.dtype) && cases_.size() > 1)) return {};
  std::vector<Expression> cells;
  for (const Formulas& each : *pieces) {
    Expression& cell = cells.emplace_back(expression_for(each));
    cell.function = first.functions[cells.size() - 1];
  }
  return cells;
}

Value Cases::joined(std::size_t output) {
  const std::optional<std::vector<Formulas>> pieces = pieces_of(output, &Output::extents);
  if (!pieces) return {};

  Shape shape;
  DataFormulas formulas{.cells = joined_cells(output)};
  for (const Formulas& each : *pieces) {
    const Expression& extent = formulas.extents.emplace_back(expression_for(each));
    shape.push_back(has_unknowns(extent) ? partition_.span_of(each).most : extent.at(dims_));
  }
  Value value{.dtype = cases_.front()[output].dtype,
              .shape = std::move(shape),
              .depends_on_data = true,
              .is_bound = std::ranges::any_of(formulas.extents, has_unknowns)};
  if (value.is_bound || std::ranges::any_of(formulas.cells, has_unknowns)) {
    value.formulas = std::make_shared<const DataFormulas>(std::move(formulas));
  } else if (!formulas.cells.empty()) {
    Cells cells;
    for (const Expression& cell : formulas.cells) cells.push_back(cell.at(dims_));
    value.cells = std::make_shared<const Cells>(std::move(cells));
  }
  return value;
}

}  // namespace memplan::shapes
