#include "import/onnx/declarations.hpp"

#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "import/shape_overrides.hpp"
#include "symbolic/expression.hpp"

namespace memplan::onnx {
namespace {

std::optional<SymInt> value_of(const Extent& extent, const SymDims& dims) {
  const std::optional<SymInt> value =
      extent.value ? SymInt(*extent.value) : symbolic::evaluate(extent.symbol, dims);
  return value && *value >= 0 ? value : std::nullopt;
}

}  // namespace

bool is_unnamed(const Extent& extent) {
  constexpr auto placeholders = std::to_array<std::string_view>({"", "?", "*", "None"});
  return !extent.value && std::ranges::find(placeholders, extent.symbol) != placeholders.end();
}

std::optional<shapes::Shape> declared_shape(const Declaration& declaration, const SymDims& dims) {
  if (!declaration.shape) return std::nullopt;
  shapes::Shape shape;
  for (const Extent& extent : *declaration.shape) {
    const std::optional<SymInt> value = value_of(extent, dims);
    if (!value) return std::nullopt;
    shape.push_back(*value);
  }
  return shape;
}

bool states_an_extent(const Declaration& declaration, const SymDims& dims) {
  if (!declaration.shape) return false;
  const auto has_value = [&](const Extent& extent) {
    return !is_unnamed(extent) && value_of(extent, dims);
  };
  return declaration.shape->empty() || std::ranges::any_of(*declaration.shape, has_value);
}

bool contradicts(const Declaration& declaration, const shapes::Value& value, const SymDims& dims) {
  const shapes::Dtype unknown = shapes::Dtype::undefined;
  if (declaration.dtype != unknown && value.dtype != unknown && declaration.dtype != value.dtype) {
    return true;
  }
  const auto agrees = [&](const Extent& declared, SymInt extent) {
    return is_unnamed(declared) || value_of(declared, dims).value_or(extent) == extent;
  };
  return declaration.shape && value.shape &&
         !std::ranges::equal(*declaration.shape, *value.shape, agrees);
}

std::string extents_text(const Declaration& declaration, const SymDims& dims) {
  if (!declaration.shape) return open_extents(std::nullopt);
  if (declaration.shape->empty()) return open_extents(0);
  std::vector<std::string> extents;
  for (const Extent& extent : *declaration.shape) {
    const std::optional<SymInt> value = value_of(extent, dims);
    extents.push_back(value ? extent_text(*value) : "N");
  }
  return join(extents, "x");
}

}  // namespace memplan::onnx
