#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "import/binding.hpp"
#include "import/shapes/value.hpp"

namespace memplan {

/// Hands out the shapes that the user gave, and notices those that name no tensor.
class ShapeOverrides {
 public:
  ShapeOverrides(std::string source, const Binding& binding)
      : source_(std::move(source)), options_(binding.options), dims_(binding.all_dims()) {}

  /// Null if none was given for this tensor.
  [[nodiscard]] const TensorShape* find(std::string_view tensor);

  [[nodiscard]] shapes::Shape extents_of(std::string_view tensor, const TensorShape& given) const;

  /// Gives an input its override as its true shape, if it has one, and says whether it had.
  /// There is a note if that contradicts the value's `known_rank`.
  bool apply(std::string_view tensor, shapes::Value& value);

  /// What the operator that makes a tensor reads.
  struct Operands {
    /// The tensor takes this, with a note, if neither it nor its override has a type.
    shapes::Dtype first_dtype = shapes::Dtype::undefined;
    /// Whether the size of any depends on data.
    bool vary_in_size = false;
  };
  /// The same for any other tensor. If its size depends on data, the override is only a bound.
  /// That goes for one with a `fault` too, if its operands vary in size.
  bool apply_to_result(std::string_view tensor, shapes::Value& value, Operands operands);

  /// Drops each override that was never asked for.
  void finish(Binding& binding) const;

 private:
  [[nodiscard]] shapes::Value given_value(std::string_view tensor, const TensorShape& given,
                                          const shapes::Value& before, shapes::Dtype likely_dtype);
  /// Says each thing once, though a loop's body is read several times.
  void note(const std::string& message);

  std::string source_;
  const LoadOptions& options_;
  SymDims dims_;
  /// Kept only when there are overrides.
  std::set<std::string, std::less<>> asked_for_;
  std::set<std::string> notes_;
};

/// Those of a shape that was given for the tensor. Throws `Error` if one has no value.
[[nodiscard]] shapes::Shape given_extents(std::string_view tensor, const TensorShape& given,
                                          const SymDims& dims);

/// A mention of the option that gives the tensor these extents.
[[nodiscard]] std::string shape_option(std::string_view tensor, std::string_view extents);

/// One extent of such a mention: "8" or "(seq)".
[[nodiscard]] std::string extent_text(SymInt extent);

/// The extents for such a mention when only the rank is known, "NxNxN", or not even that,
/// "Nx...xN".
[[nodiscard]] std::string open_extents(std::optional<std::size_t> rank);

}  // namespace memplan
